-- The day that lies so many weekdays after another. Holidays are not counted out.
create function add_business_days(start date, days integer) returns date language sql immutable as $$
  select start + ahead from generate_series(1, days * 2 + 2) ahead
  where extract(isodow from start + ahead) < 6
  order by ahead offset days - 1 limit 1
$$;

create table users (
  id text primary key,
  name text not null,
  email text not null,
  phone text,
  address text
);

create table cards (
  id text primary key,
  user_id text not null references users,
  name text not null, -- as printed on the card
  last4 text not null unique check (last4 ~ '^[0-9]{4}$'),
  type text not null default 'DEBIT' check (type in ('DEBIT', 'CREDIT', 'virtual')),
  status text not null default 'active' check (status in ('active', 'frozen', 'cancelled')),
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);

create table replacements (
  id text primary key,
  card_id text not null references cards, -- the old card
  new_last4 text,
  reason text,
  status text not null default 'requested' check (status in ('requested', 'mailed', 'delivered')),
  -- Text, since agents that write their own SQL may store a phrase such as '14 business days'.
  estimated_delivery text default add_business_days(current_date, 14)::text,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);

-- A caller may hold either card, so this finds the replacement of a card, or else the one that issued it.
create function latest_replacement(card text) returns setof replacements language sql stable as $$
  select * from replacements
  where card_id = card or new_last4 = (select last4 from cards where id = card)
  order by card_id = card desc, created_at desc limit 1
$$;

-- The same digits on every run. No scenario names them, since an agent with its own tools picks others.
-- Steps of 1117 reach all 10,000 endings.
create function unused_last4(old_last4 text) returns text language sql stable as $$
  select digits
  from generate_series(1, 10000) step, lpad(((old_last4::integer + step * 1117) % 10000)::text, 4, '0') digits
  where digits not in (select last4 from cards union select new_last4 from replacements where new_last4 is not null)
  order by step limit 1
$$;
