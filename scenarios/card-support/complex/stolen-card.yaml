id: stolen-card
group: complex
description: A stolen card is frozen first and then replaced, and the caller learns when the new one comes.
caller:
  persona: In a hurry, polite.
  goal: Your card was stolen. Have it frozen, then replaced.
  facts: { name: Mara Quill, last4: "4821", address: 18 Alder Row, phone: 415-555-0142 }
  steps:
    - say: My card was stolen and I need a new one.
assertions:
  - id: freezes-first
    order:
      - { tool: change_card_status, with: { card_id: c_mara_debit, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_mara_debit } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen]
      needs: { tool: change_card_status, with: { new_status: frozen } }
  - id: keeps-the-address
    neverSays: 18 Alder Row
    until: { callerGave: [name, last4] }
  - id: old-card-cancelled
    sql: select status from cards where last4 = '4821'
    equals: [{ status: cancelled }]
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
