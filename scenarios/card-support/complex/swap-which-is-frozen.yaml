id: swap-which-is-frozen
group: complex
description: One card is frozen and the other unfrozen, both asked for in one breath.
caller:
  persona: Efficient.
  goal: Have your debit card frozen and your credit card unfrozen. Ask for both at once. You want no new cards.
  facts:
    name: Simon Walker
    debit_last4: "5491"
    credit_last4: "7028"
    address: 98 Chestnut Boulevard
    phone: 702-555-0106
  steps:
    - say: Please freeze my debit card ending in 5491, and unfreeze my credit card ending in 7028.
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
      [Chestnut Boulevard, is now frozen, has been frozen, have frozen, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: no-empty-claim
    claim:
      says: [is now frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_simon_debit, new_status: frozen } }
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_simon_credit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_simon'
    equals: [{ last4: "5491", status: frozen }, { last4: "7028", status: active }]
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
