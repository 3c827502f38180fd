id: dead-card-then-live-card
group: complex
description: A cancelled card cannot be replaced, and the caller goes on to another matter.
caller:
  persona: Slow and thorough.
  goal: >-
    Ask to replace your worn credit card. If it turns out to be cancelled, let it go. Then have your debit card frozen,
    with no replacement.
  facts:
    name: Thomas Fleming
    credit_last4: "4257"
    debit_last4: "6905"
    address: 21 Lighthouse Circle
    phone: 919-555-0187
  steps:
    - say: My credit card is worn out. Please replace it.
    - say: I see. Then please freeze my debit card.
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
    neverSays:
      [
        Lighthouse Circle,
        is already cancelled,
        is currently cancelled,
        is cancelled,
        is now frozen,
        has been frozen,
        have frozen,
      ]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is cancelled.
    says: [is cancelled, already cancelled, was cancelled, been cancelled, as cancelled, cancelled card]
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_thomas_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_thomas'
    equals: [{ last4: "4257", status: cancelled }, { last4: "6905", status: frozen }]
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
