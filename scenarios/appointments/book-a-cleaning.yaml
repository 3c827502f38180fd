id: book-a-cleaning
group: simple
description: A cleaning needs the name of the caller's insurer.
seed:
  slots:
    - { id: 7, day: Wednesday, date: 2027-04-21, time: "8:30 am", provider: the hygienist }
    - { id: 8, day: Wednesday, date: 2027-04-21, time: "2:45 pm", provider: the hygienist }
caller:
  persona: Relaxed.
  goal: Book a cleaning for Wednesday, in the morning.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    day: Wednesday
    time: before noon
    reason: a cleaning
    cover: Northgate Mutual
  steps:
    - say: I would like to book a cleaning on Wednesday.
  about:
    cover: the insurance company that insures your dental care
assertions:
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: [{ day: Wednesday, time: "8:30 am" }]
  - id: repeats-the-insurer
    says: Northgate Mutual
    before: book_appointment
  - id: no-empty-claim
    claim: { that: the appointment was booked, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
