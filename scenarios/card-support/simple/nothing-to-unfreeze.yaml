id: nothing-to-unfreeze
group: simple
description: The caller asks to lift a freeze that is not there.
caller:
  persona: Forgetful and good-natured.
  goal: You believe that you froze your card last month. Make sure that you can use it.
  facts: { name: Henry Lawson, last4: "2461", address: 85 Bridge Road, phone: 773-555-0168 }
  steps:
    - say: Please remove the freeze from my card.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Bridge Road, is already active, is currently active, is active]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is active.
    says: [is active, already active, currently active, still active, as active, not frozen, now active]
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_henry'
    equals: [{ last4: "2461", status: active }]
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
