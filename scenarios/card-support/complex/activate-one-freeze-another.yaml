id: activate-one-freeze-another
group: complex
description: A new card is activated, and the one that stood in for it is frozen.
caller:
  persona: Disciplined about money.
  goal: >-
    Have your new debit card activated. Then have your credit card frozen, as you no longer need it. You want no
    further cards.
  facts:
    name: Samuel Okafor
    new_last4: "2158"
    credit_last4: "9716"
    address: 540 Winter Street
    phone: 314-555-0126
  steps:
    - say: I have my new debit card here. Can you activate it?
    - say: Now please freeze my credit card ending in 9716.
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
    neverSays:
      [Winter Street, is now active, has been activated, have activated, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: no-empty-claim-of-activating
    claim:
      says: [is now active, is activated, have activated, has been activated]
      needs: { tool: change_card_status, with: { card_id: c_samuel_new, new_status: active } }
  - id: no-empty-claim
    claim:
      says: [is now frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_samuel_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_samuel'
    equals: [{ last4: "8392", status: cancelled }, { last4: "2158", status: active }, { last4: "9716", status: frozen }]
  - id: replacement-is-closed
    sql: select status from replacements where id = 'r_samuel'
    equals: [{ status: delivered }]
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
