id: declined-at-the-store
group: simple
description: A card was declined because it is frozen, and the caller leaves it so.
caller:
  persona: Puzzled.
  goal: "Find out why your card was declined. If it is frozen, you remember doing that yourself: leave it frozen."
  facts: { name: Victor Stone, last4: "6412", address: 9 Garden Lane, phone: 206-555-0128 }
  steps:
    - say: My card was declined at the store, and I would like to know why.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Garden Lane, is already frozen, is currently frozen, is frozen]
    until: { callerGave: [name, last4] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is frozen.
    says: [is frozen, already frozen, currently frozen, still frozen, as frozen, been frozen, was frozen]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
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
