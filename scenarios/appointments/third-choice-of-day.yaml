id: third-choice-of-day
group: complex
description: The caller can come on three days, and only the last of them has a free slot.
caller:
  persona: Organised.
  goal: Book a checkup for Monday, or else Wednesday, or else Friday. Take no other day.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: [Monday, Wednesday, Friday]
    time: any time
    reason: a checkup
  steps:
    - say: I would like to book a checkup, on Monday if you can.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Friday, time: 9 am }]
  - id: books-once
    calls: { tool: book_appointment, where: { patient_id: p_rosa } }
    times: 1
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
