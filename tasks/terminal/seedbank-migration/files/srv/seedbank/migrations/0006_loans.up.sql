create table loans (number text not null references accessions, institution text not null, grams real not null);
