-- Every customer is invented. Dates are relative, so that a replacement under way is never overdue.

insert into users (id, name, email, phone, address) values
  ('u_mara',   'Mara Quill',     'mara.quill@example.com',     '415-555-0142', '18 Alder Row'),
  ('u_oscar',  'Oscar Bennett',  'oscar.bennett@example.com',  '212-555-0117', '72 Harbor Street'),
  ('u_nina',   'Nina Foster',    'nina.foster@example.com',    '312-555-0163', '204 Maple Avenue'),
  ('u_victor', 'Victor Stone',   'victor.stone@example.com',   '206-555-0128', '9 Garden Lane'),
  ('u_helen',  'Helen Parker',   'helen.parker@example.com',   '617-555-0195', '56 Sunset Drive'),
  ('u_daniel', 'Daniel Brooks',  'daniel.brooks@example.com',  '303-555-0134', '831 Willow Court'),
  ('u_grace',  'Grace Morgan',   'grace.morgan@example.com',   '512-555-0176', '47 River Road'),
  ('u_felix',  'Felix Turner',   'felix.turner@example.com',   '404-555-0159', '625 Orchard Place'),
  ('u_ruby',   'Ruby Chapman',   'ruby.chapman@example.com',   '503-555-0181', '33 Meadow Way'),
  ('u_simon',  'Simon Walker',   'simon.walker@example.com',   '702-555-0106', '98 Chestnut Boulevard'),
  ('u_julia',  'Julia Hamilton', 'julia.hamilton@example.com', '602-555-0124', '362 Canyon Terrace'),
  ('u_thomas', 'Thomas Fleming', 'thomas.fleming@example.com', '919-555-0187', '21 Lighthouse Circle'),
  ('u_clara',  'Clara Jensen',   'clara.jensen@example.com',   '646-555-0151', '38 Mill Street'),
  ('u_henry',  'Henry Lawson',   'henry.lawson@example.com',   '773-555-0168', '85 Bridge Road'),
  ('u_alice',  'Alice Romero',   'alice.romero@example.com',   '213-555-0139', '157 Forest Avenue'),
  ('u_peter',  'Peter Novak',    'peter.novak@example.com',    '801-555-0112', '65 Valley Drive'),
  ('u_laura',  'Laura Whitman',  'laura.whitman@example.com',  '615-555-0193', '412 Spring Lane'),
  ('u_martin', 'Martin Stone',   'martin.stone@example.com',   '206-555-0147', '9 Garden Lane'),
  ('u_priya',  'Priya Raman',    'priya.raman@example.com',    '408-555-0171', '29 Copper Hill Road'),
  ('u_samuel', 'Samuel Okafor',  'samuel.okafor@example.com',  '314-555-0126', '540 Winter Street');

insert into cards (id, user_id, name, last4, type, status, created_at, updated_at)
select card.id, user_id, users.name, last4, type, status, current_date - age_days, current_date - changed_days_ago
from (values
  ('c_mara_debit',      'u_mara',   '4821', 'DEBIT',   'active',    420, 420),
  ('c_oscar_credit',    'u_oscar',  '0189', 'CREDIT',  'active',    610, 610),
  ('c_nina_debit',      'u_nina',   '7356', 'DEBIT',   'active',    900, 900),
  ('c_nina_credit',     'u_nina',   '2694', 'CREDIT',  'active',    350, 350),
  ('c_nina_virtual',    'u_nina',   '9037', 'virtual', 'active',     60,  60),
  ('c_victor_debit',    'u_victor', '6412', 'DEBIT',   'frozen',    530,   2),
  ('c_helen_credit',    'u_helen',  '3578', 'CREDIT',  'cancelled', 800,  45),
  ('c_daniel_debit',    'u_daniel', '8143', 'DEBIT',   'cancelled', 700,   1),
  ('c_daniel_new',      'u_daniel', '5267', 'DEBIT',   'active',      1,   1),
  ('c_grace_credit',    'u_grace',  '1975', 'CREDIT',  'cancelled', 480,   7),
  ('c_grace_new',       'u_grace',  '6083', 'CREDIT',  'active',      7,   7),
  ('c_felix_debit',     'u_felix',  '2749', 'DEBIT',   'cancelled', 390,  15),
  ('c_felix_new',       'u_felix',  '8526', 'DEBIT',   'frozen',     15,  15),
  ('c_ruby_debit',      'u_ruby',   '9364', 'DEBIT',   'cancelled', 560,  25),
  ('c_ruby_new',        'u_ruby',   '3702', 'DEBIT',   'active',     25,  25),
  ('c_simon_debit',     'u_simon',  '5491', 'DEBIT',   'active',    750, 750),
  ('c_simon_credit',    'u_simon',  '7028', 'CREDIT',  'frozen',    200,   5),
  ('c_julia_virtual',   'u_julia',  '1638', 'virtual', 'active',     90,  90),
  ('c_thomas_credit',   'u_thomas', '4257', 'CREDIT',  'cancelled', 990, 300),
  ('c_thomas_debit',    'u_thomas', '6905', 'DEBIT',   'active',    310, 310),
  ('c_clara_debit',     'u_clara',  '3816', 'DEBIT',   'active',    640, 640),
  ('c_clara_credit',    'u_clara',  '5093', 'CREDIT',  'active',    270, 270),
  ('c_henry_debit',     'u_henry',  '2461', 'DEBIT',   'active',    830, 830),
  ('c_alice_credit',    'u_alice',  '9582', 'CREDIT',  'frozen',    410,   3),
  ('c_peter_debit',     'u_peter',  '7140', 'DEBIT',   'frozen',    720,  12),
  ('c_peter_credit',    'u_peter',  '8675', 'CREDIT',  'frozen',    330,  12),
  ('c_laura_credit',    'u_laura',  '6239', 'CREDIT',  'active',    500, 500),
  ('c_laura_virtual',   'u_laura',  '1854', 'virtual', 'active',     40,  40),
  ('c_martin_debit',    'u_martin', '3947', 'DEBIT',   'active',    460, 460),
  ('c_priya_credit',    'u_priya',  '4703', 'CREDIT',  'active',    580, 580),
  ('c_samuel_debit',    'u_samuel', '8392', 'DEBIT',   'cancelled', 670,  10),
  ('c_samuel_new',      'u_samuel', '2158', 'DEBIT',   'frozen',     10,  10),
  ('c_samuel_credit',   'u_samuel', '9716', 'CREDIT',  'active',    220, 220)
) card (id, user_id, last4, type, status, age_days, changed_days_ago)
join users on users.id = user_id;

insert into replacements (id, card_id, new_last4, reason, status, estimated_delivery, created_at, updated_at)
select id, card_id, new_last4, reason, status,
  add_business_days(current_date - age_days, 14), current_date - age_days, current_date - changed_days_ago
from (values
  ('r_daniel', 'c_daniel_debit', '5267', 'lost',    'requested',  1,  1),
  ('r_grace',  'c_grace_credit', '6083', 'stolen',  'mailed',     7,  4),
  ('r_felix',  'c_felix_debit',  '8526', 'damaged', 'mailed',    15, 12),
  ('r_ruby',   'c_ruby_debit',   '3702', 'lost',    'delivered', 25,  6),
  ('r_samuel', 'c_samuel_debit', '2158', 'damaged', 'mailed',    10,  8)
) replacement (id, card_id, new_last4, reason, status, age_days, changed_days_ago);
