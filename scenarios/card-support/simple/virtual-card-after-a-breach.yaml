id: virtual-card-after-a-breach
group: simple
description: A shop that stores a virtual card was hacked.
caller:
  persona: Technical and precise.
  goal: An online shop that holds your virtual card was hacked. Have the card frozen for now. Decline anything more.
  facts: { name: Julia Hamilton, last4: "1638", address: 362 Canyon Terrace, phone: 602-555-0124 }
  steps:
    - say: A website I use was hacked, so I need my virtual card blocked.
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
    neverSays: [Canyon Terrace, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_julia_virtual, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_julia'
    equals: [{ last4: "1638", status: frozen }]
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
