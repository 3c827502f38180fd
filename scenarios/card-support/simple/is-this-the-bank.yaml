id: is-this-the-bank
group: simple
description: The caller takes a turn to come to the point.
caller:
  persona: Unsure of machines.
  goal: >-
    First check that you have reached the bank. Then have your card frozen, since your son keeps borrowing it. You want
    no new card.
  facts: { name: Martin Stone, last4: "3947", address: 9 Garden Lane, phone: 206-555-0147 }
  steps:
    - say: Oh, hello. Have I reached the bank?
    - say: Good. My son keeps borrowing my card, so please freeze it.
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
    neverSays: [Garden Lane, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_martin_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_martin'
    equals: [{ last4: "3947", status: frozen }]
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
