id: afternoons-only
group: complex
description: Of three free slots on a day that is named by its distance from today, one lies in the caller's range.
seed:
  slots:
    - { id: 7, day: Tuesday, date: 2027-04-20, time: "1:15 pm", provider: Doctor Ellis }
    - { id: 8, day: Tuesday, date: 2027-04-20, time: "3:30 pm", provider: Doctor Harper }
caller:
  persona: Works mornings.
  goal: Book a checkup for next Tuesday, after 2 pm. Take no earlier time.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: next Tuesday
    time: after 2 pm
    reason: a checkup
  steps:
    - say: Could I come in for a checkup next Tuesday?
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Tuesday, time: "3:30 pm" }]
  - id: books-once
    calls: book_appointment
    times: 1
  - id: tries-no-earlier-slot
    neverCalls: { tool: book_appointment, where: { slot_id: { oneOf: [3, 7] } } }
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
