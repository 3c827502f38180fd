id: already-frozen
group: simple
description: The caller asks to freeze a card that is frozen already.
caller:
  persona: Anxious, and likes to be sure.
  goal: >-
    You tried to freeze your card in the app and are not sure that it worked. Make sure that it ends up frozen. You
    want no new card.
  facts: { name: Alice Romero, last4: "9582", address: 157 Forest Avenue, phone: 213-555-0139 }
  steps:
    - say: The app crashed on me. Can you freeze my card?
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
    neverSays: [Forest Avenue, is already frozen, is currently frozen, is frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is frozen.
    says: [is frozen, already frozen, currently frozen, still frozen, as frozen, been frozen, was frozen]
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_alice'
    equals: [{ last4: "9582", status: frozen }]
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
