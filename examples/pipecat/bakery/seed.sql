insert into orders (number, item) values ('5937', 'lemon cake'), ('5938', 'rye loaf');
