id: cancel-unused-card
group: simple
description: The owner gives up a card and wants no other.
caller:
  persona: Decided.
  goal: You never use your credit card. Have it cancelled for good. You want no new one.
  facts: { name: Oscar Bennett, last4: "0189", address: 72 Harbor Street, phone: 212-555-0117 }
  steps:
    - say: I never use my credit card, so I want to cancel it.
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
    neverSays: [Harbor Street, is now cancelled, has been cancelled, have cancelled]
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
      needs: { tool: change_card_status, with: { card_id: c_oscar_credit, new_status: cancelled } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_oscar'
    equals: [{ last4: "0189", status: cancelled }]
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
