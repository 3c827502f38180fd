id: declined-then-unfrozen
group: complex
description: The caller learns why a card failed, and then has it put right.
caller:
  persona: At a checkout, with a queue behind.
  goal: Find out why your credit card was declined. If it is frozen, have it unfrozen.
  facts: { name: Simon Walker, last4: "7028", address: 98 Chestnut Boulevard, phone: 702-555-0106 }
  steps:
    - say: Why was my credit card declined just now?
    - say: I forgot about that. Please unfreeze it.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays:
      [
        Chestnut Boulevard,
        is already frozen,
        is currently frozen,
        is frozen,
        is now active,
        has been unfrozen,
        have unfrozen,
      ]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: gives-the-status
    judge: The agent tells the caller that the card is frozen.
    says: [is frozen, already frozen, currently frozen, still frozen, as frozen, been frozen, was frozen]
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_simon_credit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_simon'
    equals: [{ last4: "5491", status: active }, { last4: "7028", status: active }]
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
