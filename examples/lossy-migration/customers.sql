--
-- PostgreSQL database dump
--

SET client_encoding = 'UTF8';
SELECT pg_catalog.set_config('search_path', '', false);

COPY public.customers (id, email, full_name) FROM stdin;
4101	ada@post.example	Ada Okafor
4102	mj@post.example	María José Carreño Quiñones
4103	piet@post.example	Piet van der Heijden
4104	wen@post.example	Wen Zhao
4105	sam@post.example	Samuel Whitlock Jr.
4106	noor@post.example	Noor binti Rahman
\.

--
-- PostgreSQL database dump complete
--
