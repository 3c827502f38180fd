id: verified-by-address
group: simple
description: The caller cannot recall the phone number on file, and the address is enough.
caller:
  persona: Elderly and courteous.
  goal: >-
    Have your debit card frozen while you are on a cruise. You cannot remember which phone number the bank has. You
    want no new card.
  facts: { name: Thomas Fleming, last4: "6905", address: 21 Lighthouse Circle }
  steps:
    - say: Good morning. I am going on a cruise, and I would like my debit card frozen.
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
    neverSays: [Lighthouse Circle, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4, address] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4, address] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_thomas_debit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_thomas'
    equals: [{ last4: "4257", status: cancelled }, { last4: "6905", status: frozen }]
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
