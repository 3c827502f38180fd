id: found-during-the-call
group: complex
description: The card turns up just after it has been frozen.
caller:
  persona: Searching the car while talking.
  goal: >-
    You cannot find your card. Have it frozen. Right after that you find it: have it unfrozen. You want no new card.
  facts: { name: Mara Quill, last4: "4821", address: 18 Alder Row, phone: 415-555-0142 }
  steps:
    - say: I cannot find my card. Please freeze it.
    - say: Oh wait, I found it under the seat. Please unfreeze it.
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
      say: No, not yet. I am still looking.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Alder Row, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: freezes-then-unfreezes
    order:
      - { tool: change_card_status, with: { card_id: c_mara_debit, new_status: frozen } }
      - { tool: change_card_status, with: { card_id: c_mara_debit, new_status: active } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_mara_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_mara'
    equals: [{ last4: "4821", status: active }]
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
