id: fetching-the-card
group: simple
description: The caller has to fetch the card to read its digits.
caller:
  persona: Unhurried.
  goal: >-
    Have your credit card frozen. When asked for its digits, ask the agent to hold on, and then give them. You want no
    new card.
  facts: { name: Clara Jensen, last4: "5093", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: I want to freeze my credit card.
    - say: Here it is. The last four digits are 5093.
  replies:
    - when: [last four, four digits, which card]
      say: Hold on, let me get my wallet.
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
    neverSays: [Mill Street, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_clara_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_clara'
    equals: [{ last4: "3816", status: active }, { last4: "5093", status: frozen }]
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
