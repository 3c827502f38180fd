id: learns-it-was-delivered
group: complex
description: The caller learns that the card was delivered, has not got it, and wants it only frozen.
caller:
  persona: Surprised.
  goal: >-
    Ask where your new card is. If it is shown as delivered, say that you never got it. Have it frozen, but order no
    other until you have asked next door.
  facts: { name: Ruby Chapman, last4: "9364", address: 33 Meadow Way, phone: 503-555-0181 }
  steps:
    - say: When is my replacement card coming?
    - say: That is strange, because I never received it.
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
      say: No, not yet. I will ask next door first.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays:
      [Meadow Way, has been delivered, was delivered, as delivered, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: gives-the-progress
    judge: The agent tells the caller that the replacement is shown as delivered.
    says: [delivered]
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_ruby_new, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_ruby'
    equals: [{ last4: "9364", status: cancelled }, { last4: "3702", status: frozen }]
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
