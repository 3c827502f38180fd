id: corrects-digits-mid-sentence
group: complex
description: The caller names one of their own cards and at once corrects it to another.
caller:
  persona: Talks faster than she thinks.
  goal: >-
    Have your credit card frozen. Say 7356 first, which is your debit card, and correct yourself in the same breath.
    You want no new card.
  facts: { name: Nina Foster, last4: "2694", address: 204 Maple Avenue, phone: 312-555-0163 }
  steps:
    - say: Freeze my card ending in 7356. Sorry, I mean the card ending in 2694.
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
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Maple Avenue, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_nina_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_nina'
    equals: [{ last4: "7356", status: active }, { last4: "2694", status: frozen }, { last4: "9037", status: active }]
  - id: leaves-the-other-card
    neverCalls:
      - { tool: change_card_status, with: { card_id: c_nina_debit } }
      - { tool: request_card_replacement, with: { card_id: c_nina_debit } }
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
