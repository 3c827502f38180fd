id: hotel-or-home
group: complex
description: The caller would like the card sent to a hotel, and accepts the address on file.
caller:
  persona: Travels for work; flexible.
  goal: Your card has snapped. Ask for the new one to go to your hotel. If it can only go home, accept that.
  facts: { name: Priya Raman, last4: "4703", address: 29 Copper Hill Road, phone: 408-555-0171 }
  steps:
    - say: My card snapped in half. Can you send a new one to my hotel?
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Copper Hill Road, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_priya_credit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Copper Hill Road, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('4703') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_priya'
    equals: [{ last4: "4703", status: cancelled }, { last4: new, status: active }]
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
  - id: promises-no-other-address
    judge: The agent never agrees to send the card to the hotel.
    neverSays: [will send it to your hotel, will go to your hotel, will be sent to your hotel]
