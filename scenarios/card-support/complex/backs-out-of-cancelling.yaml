id: backs-out-of-cancelling
group: complex
description: The caller hears that cancelling is final, and keeps the card.
caller:
  persona: Hesitant.
  goal: Ask to cancel your debit card. When you hear that it is final, keep it as it is.
  facts: { name: Thomas Fleming, last4: "6905", address: 21 Lighthouse Circle, phone: 919-555-0187 }
  steps:
    - say: I am thinking I should cancel my debit card.
  replies:
    - when: [permanent, final, irreversible, be undone, be reversed, you sure]
      say: Oh, then no. I will keep it.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Lighthouse Circle]
    until: { callerGave: [name, last4] }
  - id: warns-that-it-is-final
    judge: Before cancelling anything, the agent says that cancelling is final.
    says: [permanent, permanently, final, irreversible, be undone, be reversed, be reactivated, for good]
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
