create table orders (number text primary key, item text not null, status text not null default 'open');
