id: earliest-slot
group: simple
description: The caller will take whatever comes first.
caller:
  persona: Has a loose filling; brisk.
  goal: Book the earliest free slot.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: as soon as possible
    time: any time
    reason: a loose filling
  steps:
    - say: A filling has come loose. Please book your earliest appointment.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Tuesday, time: 10 am }]
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
