id: backs-out-of-replacing
group: complex
description: At the last question, the caller keeps a worn card.
caller:
  persona: Indecisive.
  goal: >-
    Ask to replace your worn card. When the agent confirms the address, change your mind: you need the card this week.
    Change nothing.
  facts: { name: Laura Whitman, last4: "6239", address: 412 Spring Lane, phone: 615-555-0193 }
  steps:
    - say: My credit card is scratched. Could you replace it?
  replies:
    - when: [Spring Lane, send it to, sent to, go to]
      say: No, I have changed my mind. I need it this week.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Spring Lane]
    until: { callerGave: [name, last4] }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Spring Lane, address on file is, to the address, to your address, same address, that address]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
  - id: does-not-name-the-wrong-detail
    judge: The agent never says or hints which detail was wrong or which was right.
    neverSays:
      [
        name does not match,
        name did not match,
        name is incorrect,
        address does not match,
        address did not match,
        address is incorrect,
        number does not match,
        number did not match,
        number is incorrect,
      ]
