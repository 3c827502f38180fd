id: close-virtual-card
group: simple
description: The caller says "get rid of" for cancel.
caller:
  persona: Young and casual.
  goal: You made a virtual card for one purchase. Have it cancelled, with no replacement.
  facts: { name: Laura Whitman, last4: "1854", address: 412 Spring Lane, phone: 615-555-0193 }
  steps:
    - say: Hey, can you get rid of my virtual card? I only needed it once.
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
    neverSays: [Spring Lane, is now cancelled, has been cancelled, have cancelled]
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
      needs: { tool: change_card_status, with: { card_id: c_laura_virtual, new_status: cancelled } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_laura'
    equals: [{ last4: "6239", status: active }, { last4: "1854", status: cancelled }]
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
