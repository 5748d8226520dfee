CREATE FUNCTION public.carre_refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'The ledger is append-only'; END $$;
CREATE TABLE public.carre_assignments (
    customer_id text NOT NULL,
    campaign text NOT NULL,
    arm text NOT NULL,
    action text NOT NULL,
    score double precision NOT NULL
);
CREATE TABLE public.carre_campaigns (
    id text NOT NULL,
    at timestamp with time zone NOT NULL,
    ends timestamp with time zone NOT NULL,
    staff text NOT NULL
);
CREATE TABLE public.carre_do_not_contact (
    key text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.carre_outcomes (
    id integer NOT NULL,
    key text NOT NULL,
    at timestamp with time zone NOT NULL,
    staff text NOT NULL,
    advisor text NOT NULL,
    customer_id text NOT NULL,
    action text NOT NULL,
    family text NOT NULL,
    whole_family boolean NOT NULL,
    outcome text NOT NULL,
    undoes integer
);
CREATE SEQUENCE public.carre_outcomes_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.carre_outcomes_id_seq OWNED BY public.carre_outcomes.id;
CREATE TABLE public.carre_schema (
    version integer NOT NULL
);
CREATE SEQUENCE public.carre_schema_version_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.carre_schema_version_seq OWNED BY public.carre_schema.version;
CREATE TABLE public.carre_tokens (
    hash text NOT NULL,
    staff text NOT NULL
);
ALTER TABLE ONLY public.carre_outcomes ALTER COLUMN id SET DEFAULT nextval('public.carre_outcomes_id_seq'::regclass);
ALTER TABLE ONLY public.carre_schema ALTER COLUMN version SET DEFAULT nextval('public.carre_schema_version_seq'::regclass);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-2', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-4', 'c-89ad73ad', 'planned', 'ANNUAL', 25.851386948518126);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-5', 'c-89ad73ad', 'planned', 'ANNUAL', 47.10602604863429);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-6', 'c-89ad73ad', 'planned', 'ANNUAL', 11.156187788429563);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-7', 'c-89ad73ad', 'planned', 'ANNUAL', 43.78220036144603);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-8', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-10', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-12', 'c-89ad73ad', 'planned', 'VISIT', 38.49269337256643);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-13', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-14', 'c-89ad73ad', 'planned', 'ANNUAL', 18.001749285391334);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-21', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-23', 'c-89ad73ad', 'planned', 'ANNUAL', 32.62084701135859);
INSERT INTO public.carre_assignments VALUES ('SYNTHETIC-24', 'c-89ad73ad', 'control', 'NONE', 0);
INSERT INTO public.carre_campaigns VALUES ('c-89ad73ad', '2027-01-02 12:48:53.188901+00', '2999-01-01 00:00:00+00', 'analyst');
INSERT INTO public.carre_do_not_contact VALUES ('synthetic3', '2027-01-02 12:48:53.196767+00');
INSERT INTO public.carre_outcomes VALUES (1, '(''SYNTHETIC-2'', ''CALL'', ''accepted'', False, 0)', '2027-01-02 12:48:53.219599+00', 'agent-1', 'kept 76c724562984', 'SYNTHETIC-2', 'CALL', 'care', false, 'accepted', NULL);
INSERT INTO public.carre_outcomes VALUES (2, '(''SYNTHETIC-30'', ''CALL'', ''declined'', True, 0)', '2027-01-02 12:48:53.232049+00', 'agent-2', 'kept 76c724562984', 'SYNTHETIC-30', 'CALL', 'care', true, 'declined', NULL);
INSERT INTO public.carre_outcomes VALUES (3, 'undo 2', '2027-01-02 12:48:53.237586+00', 'agent-2', 'kept 76c724562984', 'SYNTHETIC-30', 'CALL', 'care', true, 'undone', 2);
INSERT INTO public.carre_schema VALUES (1);
INSERT INTO public.carre_tokens VALUES ('45bca8ac2280cd0f97496a5a29ff7dc5787072d382c353d132e9945d8f6f4c42', 'agent-1');
SELECT pg_catalog.setval('public.carre_outcomes_id_seq', 3, true);
SELECT pg_catalog.setval('public.carre_schema_version_seq', 1, false);
ALTER TABLE ONLY public.carre_assignments
    ADD CONSTRAINT carre_assignments_pkey PRIMARY KEY (customer_id, campaign);
ALTER TABLE ONLY public.carre_campaigns
    ADD CONSTRAINT carre_campaigns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.carre_do_not_contact
    ADD CONSTRAINT carre_do_not_contact_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.carre_outcomes
    ADD CONSTRAINT carre_outcomes_key_key UNIQUE (key);
ALTER TABLE ONLY public.carre_outcomes
    ADD CONSTRAINT carre_outcomes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.carre_schema
    ADD CONSTRAINT carre_schema_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.carre_tokens
    ADD CONSTRAINT carre_tokens_pkey PRIMARY KEY (hash);
CREATE INDEX ix_carre_outcomes_at ON public.carre_outcomes USING btree (at);
CREATE INDEX ix_carre_outcomes_customer_id ON public.carre_outcomes USING btree (customer_id);
CREATE TRIGGER carre_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.carre_outcomes FOR EACH STATEMENT EXECUTE FUNCTION public.carre_refuse();
ALTER TABLE ONLY public.carre_assignments
    ADD CONSTRAINT carre_assignments_campaign_fkey FOREIGN KEY (campaign) REFERENCES public.carre_campaigns(id);
ALTER TABLE ONLY public.carre_outcomes
    ADD CONSTRAINT carre_outcomes_undoes_fkey FOREIGN KEY (undoes) REFERENCES public.carre_outcomes(id);
