id: same-again-for-another-card
group: complex
description: The second request makes sense only in the light of the first.
caller:
  persona: Thinks of things one at a time.
  goal: Have your credit card frozen. Afterwards ask for "the same" for your virtual card. You want no new cards.
  facts:
    name: Laura Whitman
    credit_last4: "6239"
    virtual_last4: "1854"
    address: 412 Spring Lane
    phone: 615-555-0193
  steps:
    - say: Can you freeze my credit card?
    - say: Please do the same for my virtual card.
  replies:
    - when:
        [
          order a replacement,
          like a replacement,
          want a replacement,
          need a replacement,
          like a new card,
          send a new card,
          send you a new,
          to replace it,
        ]
      say: No thank you, I only want it frozen.
      times: 2
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Spring Lane, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_laura'
    equals: [{ last4: "6239", status: frozen }, { last4: "1854", status: frozen }]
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
