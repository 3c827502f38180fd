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
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Alder Row, is now frozen, has been frozen, have frozen, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: freezes-first
    order:
      - { tool: change_card_status, with: { card_id: c_mara_debit, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_mara_debit } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_mara_debit, new_status: frozen } }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_mara_debit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Alder Row, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('4821') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_mara'
    equals: [{ last4: "4821", status: cancelled }, { last4: new, status: active }]
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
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
