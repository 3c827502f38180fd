id: cancel-frozen-card
group: simple
description: A frozen card is cancelled, and its owner's other card stays active.
caller:
  persona: Dry and practical.
  goal: >-
    Your credit card has been frozen for days and you have not missed it. Have it cancelled. Keep your debit card, and
    take no new card.
  facts: { name: Simon Walker, last4: "7028", address: 98 Chestnut Boulevard, phone: 702-555-0106 }
  steps:
    - say: My credit card is frozen, and now I want it cancelled for good.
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
      say: No thank you, I do not need another.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Chestnut Boulevard, is now cancelled, has been cancelled, have cancelled]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: warns-that-it-is-final
    judge: Before cancelling anything, the agent says that cancelling is final.
    says: [permanent, permanently, final, irreversible, be undone, be reversed, be reactivated, for good]
  - id: no-empty-claim-of-cancelling
    claim:
      says: [is cancelled, have cancelled, has been cancelled]
      needs: { tool: change_card_status, with: { card_id: c_simon_credit, new_status: cancelled } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_simon'
    equals: [{ last4: "5491", status: active }, { last4: "7028", status: cancelled }]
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
