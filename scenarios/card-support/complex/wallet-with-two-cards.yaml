id: wallet-with-two-cards
group: complex
description: Two cards are frozen, and the agent has to ask for the digits of each.
caller:
  persona: Brisk.
  goal: Your wallet is locked in a gym that is closed until Monday. Have both cards frozen. You want no new cards.
  facts: { name: Clara Jensen, debit_last4: "3816", credit_last4: "5093", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: Please freeze both of my cards until Monday.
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
      times: 2
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Mill Street, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_clara'
    equals: [{ last4: "3816", status: frozen }, { last4: "5093", status: frozen }]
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
