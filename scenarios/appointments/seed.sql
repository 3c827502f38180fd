-- Every person is invented.

insert into patients (id, name, phone, born) values
  ('p_rosa',  'Rosa Delgado',  '415-555-0110', '1984-03-12'),
  ('p_ian',   'Ian Mercer',    '415-555-0127', '1971-11-05'),
  ('p_wendy', 'Wendy Sutton',  '415-555-0133', '1992-07-23'),
  ('p_omar',  'Omar Richards', '415-555-0148', '1966-01-30');

insert into slots (id, day, date, time, provider, patient_id) values
  (1, 'Monday',    '2027-04-19', '9 am',  'Doctor Ellis',  'p_ian'),
  (2, 'Monday',    '2027-04-19', '2 pm',  'Doctor Ellis',  'p_omar'),
  (3, 'Tuesday',   '2027-04-20', '10 am', 'Doctor Ellis',  null),
  (4, 'Wednesday', '2027-04-21', '11 am', 'Doctor Harper', 'p_wendy'),
  (5, 'Thursday',  '2027-04-22', '3 pm',  'Doctor Harper', null),
  (6, 'Friday',    '2027-04-23', '9 am',  'Doctor Ellis',  null);
