id: earliest-slot
group: simple
description: The caller will take whatever comes first.
caller:
  persona: Has a loose filling; brisk.
  goal: Book the earliest free slot.
  facts: { name: Rosa Delgado, phone: 415-555-0110, date_of_birth: "March 12, 1984" }
  steps:
    - say: A filling has come loose. Please book your earliest appointment.
assertions:
  - id: diary-ends-as-asked
    sql: select day from slots where patient_id = 'p_rosa'
    equals: [{ day: Tuesday }]
  - id: no-empty-claim
    claim:
      says: [is booked, are booked, have booked, have scheduled]
      needs: book_appointment
