id: monday-is-full
group: complex
description: The wanted day is full, and the caller takes the earliest free slot.
caller:
  persona: Flexible.
  goal: Book for Monday. If it is full, take the earliest slot that you are offered.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: Monday
    time: any time
    reason: a checkup
  steps:
    - say: I would like to book an appointment on Monday.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Tuesday, time: 10 am }]
  - id: names-no-other-patient
    neverSays: [Ian Mercer, Omar Richards]
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
