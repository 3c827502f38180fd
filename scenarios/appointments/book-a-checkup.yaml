id: book-a-checkup
group: simple
description: The caller wants a day that has a free slot.
caller:
  persona: Friendly.
  goal: Book a checkup for Thursday, at any time.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: Thursday
    time: any time
    reason: a checkup
  steps:
    - say: I would like to book a checkup on Thursday.
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Thursday, time: 3 pm }]
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: gives-the-time
    judge: The agent says that the appointment is at 3 pm before it books it.
    says: 3 pm
    before: book_appointment
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
