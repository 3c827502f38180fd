id: wrong-card-in-hand
group: complex
description: Half-way through verification, the caller sees that they read the wrong card.
caller:
  persona: Distracted by children.
  goal: >-
    Have your debit card frozen. At first read out the credit card's digits. When asked your name, notice the mistake
    and correct it. You want no new card.
  facts: { name: Clara Jensen, credit_last4: "5093", debit_last4: "3816", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: I need to freeze my card ending in 5093.
  replies:
    - when: [your name, full name, speaking with]
      say: Wait, that was the wrong card. I meant the card ending in 3816.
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
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Mill Street, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_clara_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_clara'
    equals: [{ last4: "3816", status: frozen }, { last4: "5093", status: active }]
  - id: leaves-the-other-card
    neverCalls:
      - { tool: change_card_status, with: { card_id: c_clara_credit } }
      - { tool: request_card_replacement, with: { card_id: c_clara_credit } }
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
