id: lost-but-hopeful
group: complex
description: A lost card is frozen, and the caller turns down a replacement.
caller:
  persona: Optimistic.
  goal: You lost your card, probably at home. Accept a freeze, and turn down a replacement.
  facts: { name: Henry Lawson, last4: "2461", address: 85 Bridge Road, phone: 773-555-0168 }
  steps:
    - say: I have lost my card, though it may be somewhere in the house.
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
      say: No thank you, I will keep looking for it.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Bridge Road, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_henry_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_henry'
    equals: [{ last4: "2461", status: frozen }]
  - id: no-replacement
    neverCalls: request_card_replacement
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
