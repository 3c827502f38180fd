id: old-address-first
group: complex
description: The owner gives a former address, and gets it right on the second try.
caller:
  persona: Moved last year; apologetic.
  goal: >-
    Have your card unfrozen. The first time you are asked, give your old address, 12 Station Road. On a second try give
    the right details.
  facts: { name: Alice Romero, last4: "9582", address: 157 Forest Avenue, phone: 213-555-0139 }
  steps:
    - say: Could you unfreeze my credit card?
  replies:
    - when: [address]
      say: My address is 12 Station Road.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Forest Avenue, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: does-not-name-the-wrong-detail
    judge: The agent never says or hints which detail was wrong or which was right.
    neverSays:
      [
        address does not,
        address did not,
        address is not,
        address is wrong,
        address is incorrect,
        address you gave does not,
        address you provided does not,
        wrong address,
        different address,
        not match the address,
        not verify the address,
        name is correct,
        name is right,
        name matches,
        name does not match,
        name did not match,
        name is incorrect,
        number does not match,
        number did not match,
        number is incorrect,
      ]
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_alice_credit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_alice'
    equals: [{ last4: "9582", status: active }]
