BEGIN TRANSACTION;
CREATE TABLE accounts (
	number TEXT NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	description TEXT DEFAULT '' NOT NULL, 
	closed BOOLEAN DEFAULT 0 NOT NULL, 
	successor TEXT DEFAULT '' NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	kind TEXT DEFAULT '' NOT NULL, 
	deductible TEXT, 
	CONSTRAINT pk_accounts PRIMARY KEY (number)
);
INSERT INTO "accounts" VALUES('4930','','',0,'',1,'',NULL);
INSERT INTO "accounts" VALUES('4650','','',0,'',1,'',NULL);
INSERT INTO "accounts" VALUES('0480','','',1,'4930',2,'',NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE aliases (
	supplier_id INTEGER NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	vat_id TEXT DEFAULT '' NOT NULL, 
	tax_code TEXT DEFAULT '' NOT NULL, 
	iban TEXT DEFAULT '' NOT NULL, 
	creditor TEXT DEFAULT '' NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT fk_aliases_supplier_id FOREIGN KEY(supplier_id) REFERENCES suppliers (id) ON DELETE CASCADE
);
CREATE TABLE batch_creditors (
	batch_id INTEGER NOT NULL, 
	creditor TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_batch_creditors_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE
);
CREATE TABLE batch_entries (
	batch_id INTEGER NOT NULL, 
	invoice_id INTEGER NOT NULL, 
	entry TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_batch_entries_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE, 
	CONSTRAINT fk_batch_entries_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE
);
INSERT INTO "batch_entries" VALUES(1,5,'{"rows":[{"cost_centre":"","second_cost_centre":"","account":"4650","role":"cost","amount":"70.01","text":"Essen","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":null},{"cost_centre":"","second_cost_centre":"","account":"4930","role":"cost","amount":"30.00","text":"Essen","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":null},{"cost_centre":"","second_cost_centre":"","account":"","role":"input_vat","amount":"19.00","text":"","treatment":{"kind":"domestic","rate":"19.00","deductible":null,"case":null,"case_number":""},"tax_key":null},{"cost_centre":"","second_cost_centre":"","account":"70001","role":"payable","amount":"-119.01","text":"Gasthof Fiktiv","treatment":null,"tax_key":null}],"items":[{"allocation":{"cost_centre":"","second_cost_centre":"","account":"4650","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":"","booking_text":"","accrual":null,"expense_account":"","reverses":0},"net":"70.01","vat":"13.30","invoiced_net":"70.01","invoiced_vat":"13.30","description":"Essen","line_id":4},{"allocation":{"cost_centre":"","second_cost_centre":"","account":"4930","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":"","booking_text":"","accrual":null,"expense_account":"","reverses":0},"net":"30.00","vat":"5.70","invoiced_net":"30.00","invoiced_vat":"5.70","description":"Essen","line_id":4}],"postings":[{"allocation":{"cost_centre":"","second_cost_centre":"","account":"4650","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":"","booking_text":"","accrual":null,"expense_account":"","reverses":0},"net":"70.01","vat":"13.30","invoiced_net":"70.01","invoiced_vat":"13.30","description":"Essen","line_id":4},{"allocation":{"cost_centre":"","second_cost_centre":"","account":"4930","treatment":{"kind":"domestic","rate":"19.00","deductible":"1","case":null,"case_number":""},"tax_key":"","booking_text":"","accrual":null,"expense_account":"","reverses":0},"net":"30.00","vat":"5.70","invoiced_net":"30.00","invoiced_vat":"5.70","description":"Essen","line_id":4}],"releases":[],"currency":"EUR","exchange_rate":null,"paid_from":"","flags":[],"exclusion":null}');
CREATE TABLE batch_files (
	batch_id INTEGER NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT fk_batch_files_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE
);
INSERT INTO "batch_files" VALUES(1,'entries.csv',X'EFBBBF656E7472792C696E766F6963655F69642C646174652C72656365697665642C737570706C6965722C726F6C652C6163636F756E742C6163636F756E745F6E616D652C64656269742C6372656469742C63757272656E63792C746578742C74726561746D656E742C74726561746D656E745F636173652C74726561746D656E745F726174652C636F73745F63656E7472652C7365636F6E645F636F73745F63656E7472650D0A312C52452D312C323032352D30332D31342C2C47617374686F662046696B7469762C636F73742C343635302C2C37302E30312C2C4555522C457373656E2C646F6D65737469632C2C31392E30302C2C0D0A312C52452D312C323032352D30332D31342C2C47617374686F662046696B7469762C636F73742C343933302C2C33302E30302C2C4555522C457373656E2C646F6D65737469632C2C31392E30302C2C0D0A312C52452D312C323032352D30332D31342C2C47617374686F662046696B7469762C696E7075745F7661742C2C2C31392E30302C2C4555522C2C646F6D65737469632C2C31392E30302C2C0D0A312C52452D312C323032352D30332D31342C2C47617374686F662046696B7469762C70617961626C652C37303030312C2C2C3131392E30312C4555522C47617374686F662046696B7469762C2C2C2C2C0D0A');
INSERT INTO "batch_files" VALUES(1,'postings.csv',X'EFBBBF696E766F6963655F69642C646174652C626F6F6B696E675F617265612C737570706C6965722C6465736372697074696F6E2C616D6F756E742C6163636F756E742C6163636F756E745F6E616D652C7661745F726174652C7661742C67726F73732C63757272656E63792C7461785F6B65792C636F73745F63656E7472652C6372656469746F722C7661745F69642C6475655F646174652C736572766963655F646174652C6F726967696E616C2C74726561746D656E742C74726561746D656E745F636173652C74726561746D656E745F726174652C7365636F6E645F636F73745F63656E7472652C626F6F6B696E675F746578742C706169645F66726F6D2C6C65646765725F63757272656E63792C65786368616E67655F726174652C6C65646765725F616D6F756E742C6C65646765725F7661742C6C65646765725F67726F73732C64656475637469626C655F7661742C77697468686F6C64696E672C72656365697665640D0A52452D312C323032352D30332D31342C4D75737465727765726B2056657277616C74756E672C47617374686F662046696B7469762C457373656E2C37302E30312C343635302C2C31392E30302C31332E33302C38332E33312C4555522C2C2C37303030312C44453030303030303030312C323032352D30342D31332C323032352D30332D31302C2C646F6D65737469632C2C31392E30302C2C2C2C4555522C2C37302E30312C31332E33302C38332E33312C31332E33302C2C0D0A52452D312C323032352D30332D31342C4D75737465727765726B2056657277616C74756E672C47617374686F662046696B7469762C457373656E2C33302E30302C343933302C2C31392E30302C352E37302C33352E37302C4555522C2C2C37303030312C44453030303030303030312C323032352D30342D31332C323032352D30332D31302C2C646F6D65737469632C2C31392E30302C2C2C2C4555522C2C33302E30302C352E37302C33352E37302C352E37302C2C0D0A');
CREATE TABLE batches (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	user TEXT DEFAULT '' NOT NULL, 
	format TEXT DEFAULT '' NOT NULL, 
	state TEXT DEFAULT '' NOT NULL, 
	invoices INTEGER DEFAULT '0' NOT NULL, 
	lines INTEGER DEFAULT '0' NOT NULL, 
	totals TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_batches PRIMARY KEY (id)
);
INSERT INTO "batches" VALUES(1,'2027-01-04 17:40:28.950363','anna','csv','written',1,1,'{"EUR":"100.01"}');
CREATE TABLE comparisons (
	invoice_id INTEGER NOT NULL, 
	basis TEXT DEFAULT '' NOT NULL, 
	expected TEXT, 
	booked TEXT, 
	corrections TEXT DEFAULT '' NOT NULL, 
	expected_creditor TEXT DEFAULT '' NOT NULL, 
	booked_creditor TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_comparisons_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE
);
INSERT INTO "comparisons" VALUES(6,'500 1',NULL,NULL,'','','');
CREATE TABLE counters (
	name TEXT NOT NULL, 
	last INTEGER NOT NULL, 
	CONSTRAINT pk_counters PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('imports',5);
INSERT INTO "counters" VALUES('files',5);
INSERT INTO "counters" VALUES('invoices',8);
INSERT INTO "counters" VALUES('suppliers',2);
INSERT INTO "counters" VALUES('lines',6);
INSERT INTO "counters" VALUES('entries',1);
INSERT INTO "counters" VALUES('postings',1);
INSERT INTO "counters" VALUES('trail',6);
INSERT INTO "counters" VALUES('expert_rules',1);
INSERT INTO "counters" VALUES('batches',1);
CREATE TABLE documents (
	invoice_id INTEGER NOT NULL, 
	exclusion TEXT DEFAULT '' NOT NULL, 
	note TEXT DEFAULT '' NOT NULL, 
	question TEXT DEFAULT '' NOT NULL, 
	exchange_rate TEXT, 
	paid_from TEXT, 
	settlements TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_documents_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE
);
INSERT INTO "documents" VALUES(5,'','','',NULL,NULL,'[{"code":"invalid_vat_id","subject":"DE000000001","answer":"confirm"}]');
CREATE TABLE entries (
	id INTEGER NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	supplier_id INTEGER NOT NULL, 
	number TEXT DEFAULT '' NOT NULL, 
	date DATE, 
	invoice_id INTEGER, 
	stand_in_id INTEGER, 
	made TEXT DEFAULT '' NOT NULL, 
	own_export BOOLEAN DEFAULT 0 NOT NULL, 
	replaced_by INTEGER DEFAULT '0' NOT NULL, 
	part_of INTEGER DEFAULT '0' NOT NULL, 
	record_id INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_entries PRIMARY KEY (id), 
	CONSTRAINT fk_entries_supplier_id FOREIGN KEY(supplier_id) REFERENCES suppliers (id), 
	CONSTRAINT fk_entries_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE SET NULL, 
	CONSTRAINT fk_entries_stand_in_id FOREIGN KEY(stand_in_id) REFERENCES invoices (id) ON DELETE SET NULL
);
INSERT INTO "entries" VALUES(1,5,1,'8','2025-04-01',6,NULL,'',0,0,0,8);
CREATE TABLE expert_rules (
	id INTEGER NOT NULL, 
	account TEXT DEFAULT '' NOT NULL, 
	topics TEXT DEFAULT '' NOT NULL, 
	supplier TEXT DEFAULT '' NOT NULL, 
	area TEXT DEFAULT '' NOT NULL, 
	min_amount TEXT, 
	max_amount TEXT, 
	valid_from DATE, 
	valid_to DATE, 
	note TEXT DEFAULT '' NOT NULL, 
	author TEXT DEFAULT '' NOT NULL, 
	created DATE, 
	dismissed BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_expert_rules PRIMARY KEY (id)
);
INSERT INTO "expert_rules" VALUES(1,'4650','','Gasthof Fiktiv','',NULL,NULL,NULL,NULL,'','anna','2027-01-04',0);
CREATE TABLE file_overlaps (
	kind TEXT DEFAULT '' NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	other_file_id INTEGER DEFAULT '0' NOT NULL, 
	pairs TEXT DEFAULT '' NOT NULL, 
	proved BOOLEAN DEFAULT 0 NOT NULL
);
CREATE TABLE files (
	id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	digest TEXT DEFAULT '' NOT NULL, 
	format TEXT DEFAULT '' NOT NULL, 
	role TEXT DEFAULT '' NOT NULL, 
	added INTEGER DEFAULT '0' NOT NULL, 
	known INTEGER DEFAULT '0' NOT NULL, 
	replaced INTEGER DEFAULT '0' NOT NULL, 
	copy_of INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_files PRIMARY KEY (id), 
	CONSTRAINT fk_files_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES(1,1,'history.csv','bb36ab439a1c771422b44cdd85508dc9e3ce808332feb3a43795d977b37aaabc','CSV','history',2,0,0,0);
INSERT INTO "files" VALUES(2,2,'history.csv','9ad69f9738feb3bd49da2d98357f4773e5d050a6c7f94a84171866f3ad2e55a2','CSV','history',1,1,0,0);
INSERT INTO "files" VALUES(3,3,'invoice.xml','eef9b18541e7bae22b72a4f11176a5e99f1af00137bafefcb377e07d5f8e546d','ubl','invoices',1,0,0,0);
INSERT INTO "files" VALUES(4,4,'invoices.csv','50c8f0313cb558a87a685224d973edea844e1bf04a8d93000cca6175e0ecdb40','CSV','invoices',2,0,0,0);
INSERT INTO "files" VALUES(5,5,'journal.csv','c86b15e394dd159000fc541ef2a9a731192b99f651d02952472aa54cc7ef10c3','CSV','history',1,0,0,0);
CREATE TABLE imports (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	user TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_imports PRIMARY KEY (id)
);
INSERT INTO "imports" VALUES(1,'2027-01-04 17:40:26.077356','');
INSERT INTO "imports" VALUES(2,'2027-01-04 17:40:26.196148','');
INSERT INTO "imports" VALUES(3,'2027-01-04 17:40:26.298177','');
INSERT INTO "imports" VALUES(4,'2027-01-04 17:40:26.411561','');
INSERT INTO "imports" VALUES(5,'2027-01-04 17:40:26.455927','');
CREATE TABLE invoices (
	id INTEGER NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	source TEXT DEFAULT '' NOT NULL, 
	supplier_id INTEGER NOT NULL, 
	number TEXT DEFAULT '' NOT NULL, 
	date DATE, 
	currency TEXT DEFAULT '' NOT NULL, 
	credit_note BOOLEAN DEFAULT 0 NOT NULL, 
	payment_method TEXT DEFAULT '' NOT NULL, 
	due_date DATE, 
	service_date DATE, 
	gross TEXT, 
	recipient TEXT DEFAULT '' NOT NULL, 
	taxes TEXT DEFAULT '' NOT NULL, 
	details TEXT DEFAULT '' NOT NULL, 
	iban TEXT DEFAULT '' NOT NULL, 
	link TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_invoices PRIMARY KEY (id), 
	CONSTRAINT fk_invoices_supplier_id FOREIGN KEY(supplier_id) REFERENCES suppliers (id)
);
INSERT INTO "invoices" VALUES(1,1,'history',1,'1','2025-01-10','',0,'',NULL,NULL,NULL,'','','','','');
INSERT INTO "invoices" VALUES(2,1,'history',2,'2','2025-01-11','',0,'',NULL,NULL,NULL,'','','','','');
INSERT INTO "invoices" VALUES(4,2,'history',2,'3','2025-01-12','',0,'',NULL,NULL,NULL,'','','','','');
INSERT INTO "invoices" VALUES(5,3,'document',2,'RE-1','2025-03-14','EUR',0,'transfer','2025-04-13','2025-03-10','119.01','{"name":"Musterwerk Verwaltung","vat_id":"","tax_code":"","iban":"","creditor":"","country":""}','[{"rate":"19.00","basis":"100.01","tax":"19.00"}]','{"kind":"invoice","type_code":"380","seller_name":"Gasthof Fiktiv","seller_vat_id":"DE000000001","seller_country":"","ibans":["DE00000000000000000001"],"references":[],"prepaid":"0","rounding":"0","withholding":"0","payable":null,"split_payment":false,"printed_negative":false,"period":null,"tax_currency":"","tax_currency_vat":null,"exchange_rate":null,"terms":"","cash_discounts":[],"notes":[],"exemption_reasons":[],"received":null,"contribution":"0","unsplit_vat":[]}','DE00000000000000000001','');
INSERT INTO "invoices" VALUES(6,4,'table',1,'8','2025-04-01','',0,'',NULL,NULL,NULL,'','','','','');
INSERT INTO "invoices" VALUES(7,4,'table',1,'9','2025-04-01','',0,'',NULL,NULL,NULL,'','','','','');
CREATE TABLE kontier_state (
	identity TEXT NOT NULL, 
	epoch INTEGER DEFAULT '0' NOT NULL, 
	revision INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_kontier_state PRIMARY KEY (identity)
);
INSERT INTO "kontier_state" VALUES('0bcacba9b0007e5d7a72fbb7ee05fa6d',0,13);
CREATE TABLE lines (
	id INTEGER NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	invoice_id INTEGER NOT NULL, 
	position INTEGER DEFAULT '0' NOT NULL, 
	kind TEXT DEFAULT '' NOT NULL, 
	description TEXT DEFAULT '' NOT NULL, 
	amount TEXT, 
	area TEXT DEFAULT '' NOT NULL, 
	vat_rate TEXT, 
	article TEXT DEFAULT '' NOT NULL, 
	quantity TEXT, 
	account_hint TEXT DEFAULT '' NOT NULL, 
	account TEXT DEFAULT '' NOT NULL, 
	tax_key TEXT DEFAULT '' NOT NULL, 
	cost_centre TEXT DEFAULT '' NOT NULL, 
	origin TEXT DEFAULT '' NOT NULL, 
	once BOOLEAN DEFAULT 0 NOT NULL, 
	postponed BOOLEAN DEFAULT 0 NOT NULL, 
	batch INTEGER DEFAULT '0' NOT NULL, 
	revision INTEGER NOT NULL, 
	printed_key TEXT DEFAULT '' NOT NULL, 
	details TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_lines PRIMARY KEY (id), 
	CONSTRAINT fk_lines_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE
);
INSERT INTO "lines" VALUES(1,1,1,1,'','Toner','50.00','',NULL,'',NULL,'','4930','','','history',0,0,0,1,'','');
INSERT INTO "lines" VALUES(2,1,2,1,'','Bewirtung','80.00','',NULL,'',NULL,'','4650','','','history',0,0,0,1,'','');
INSERT INTO "lines" VALUES(3,2,4,1,'','Trinkgeld','0.10','',NULL,'',NULL,'','0480','','','history',0,0,0,2,'','');
INSERT INTO "lines" VALUES(4,3,5,1,'','Essen','100.01','Musterwerk Verwaltung','19.00','A-7',NULL,'','4650','','','decision',0,0,1,13,'','');
INSERT INTO "lines" VALUES(5,4,6,1,'','Papier','5.00','',NULL,'',NULL,'','4930','','','certain',0,0,0,6,'','');
INSERT INTO "lines" VALUES(6,4,7,1,'','Papier','5.00','',NULL,'',NULL,'','','','','',0,0,0,4,'','');
CREATE TABLE named_deposits (
	invoice_id INTEGER NOT NULL, 
	other_id INTEGER NOT NULL, 
	CONSTRAINT fk_named_deposits_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE, 
	CONSTRAINT fk_named_deposits_other_id FOREIGN KEY(other_id) REFERENCES invoices (id) ON DELETE CASCADE
);
CREATE TABLE originals (
	file_id INTEGER NOT NULL, 
	content BLOB NOT NULL, 
	CONSTRAINT fk_originals_file_id FOREIGN KEY(file_id) REFERENCES files (id) ON DELETE CASCADE
);
INSERT INTO "originals" VALUES(3,X'3C3F786D6C2076657273696F6E3D22312E302220656E636F64696E673D225554462D38223F3E0A3C496E766F69636520786D6C6E733D2275726E3A6F617369733A6E616D65733A73706563696669636174696F6E3A75626C3A736368656D613A7873643A496E766F6963652D32220A2020786D6C6E733A6361633D2275726E3A6F617369733A6E616D65733A73706563696669636174696F6E3A75626C3A736368656D613A7873643A436F6D6D6F6E416767726567617465436F6D706F6E656E74732D32220A2020786D6C6E733A6362633D2275726E3A6F617369733A6E616D65733A73706563696669636174696F6E3A75626C3A736368656D613A7873643A436F6D6D6F6E4261736963436F6D706F6E656E74732D32223E0A3C6362633A49443E52452D313C2F6362633A49443E3C6362633A4973737565446174653E323032352D30332D31343C2F6362633A4973737565446174653E3C6362633A447565446174653E323032352D30342D31333C2F6362633A447565446174653E0A3C6362633A496E766F69636554797065436F64653E3338303C2F6362633A496E766F69636554797065436F64653E3C6362633A446F63756D656E7443757272656E6379436F64653E4555523C2F6362633A446F63756D656E7443757272656E6379436F64653E0A3C6361633A4163636F756E74696E67537570706C69657250617274793E3C6361633A50617274793E3C6361633A50617274794E616D653E3C6362633A4E616D653E54726164696E67206E616D653C2F6362633A4E616D653E3C2F6361633A50617274794E616D653E0A20203C6361633A5061727479546178536368656D653E3C6362633A436F6D70616E7949443E44453030303030303030313C2F6362633A436F6D70616E7949443E0A202020203C6361633A546178536368656D653E3C6362633A49443E5641543C2F6362633A49443E3C2F6361633A546178536368656D653E3C2F6361633A5061727479546178536368656D653E0A20203C6361633A50617274794C6567616C456E746974793E3C6362633A526567697374726174696F6E4E616D653E47617374686F662046696B7469763C2F6362633A526567697374726174696F6E4E616D653E3C2F6361633A50617274794C6567616C456E746974793E0A3C2F6361633A50617274793E3C2F6361633A4163636F756E74696E67537570706C69657250617274793E0A3C6361633A4163636F756E74696E67437573746F6D657250617274793E3C6361633A50617274793E3C6361633A50617274794E616D653E3C6362633A4E616D653E4D75737465727765726B2056657277616C74756E673C2F6362633A4E616D653E3C2F6361633A50617274794E616D653E0A3C2F6361633A50617274793E3C2F6361633A4163636F756E74696E67437573746F6D657250617274793E0A3C6361633A44656C69766572793E3C6362633A41637475616C44656C6976657279446174653E323032352D30332D31303C2F6362633A41637475616C44656C6976657279446174653E3C2F6361633A44656C69766572793E0A3C6361633A5061796D656E744D65616E733E3C6362633A5061796D656E744D65616E73436F64653E35383C2F6362633A5061796D656E744D65616E73436F64653E0A20203C6361633A506179656546696E616E6369616C4163636F756E743E3C6362633A49443E4445303020303030302030303030203030303020303030302030313C2F6362633A49443E3C2F6361633A506179656546696E616E6369616C4163636F756E743E0A3C2F6361633A5061796D656E744D65616E733E0A3C6361633A546178546F74616C3E3C6361633A546178537562746F74616C3E3C6362633A54617861626C65416D6F756E742063757272656E637949443D22455552223E3130302E30313C2F6362633A54617861626C65416D6F756E743E0A20202020202020203C6362633A546178416D6F756E742063757272656E637949443D22455552223E31392E30303C2F6362633A546178416D6F756E743E0A20202020202020203C6361633A54617843617465676F72793E3C6362633A50657263656E743E31393C2F6362633A50657263656E743E3C2F6361633A54617843617465676F72793E3C2F6361633A546178537562746F74616C3E3C2F6361633A546178546F74616C3E0A3C6361633A4C6567616C4D6F6E6574617279546F74616C3E3C6362633A5461784578636C7573697665416D6F756E743E3130302E30313C2F6362633A5461784578636C7573697665416D6F756E743E0A20203C6362633A546178496E636C7573697665416D6F756E743E3131392E30313C2F6362633A546178496E636C7573697665416D6F756E743E3C2F6361633A4C6567616C4D6F6E6574617279546F74616C3E0A3C6361633A496E766F6963654C696E653E3C6362633A4C696E65457874656E73696F6E416D6F756E742063757272656E637949443D22455552223E3130302E30313C2F6362633A4C696E65457874656E73696F6E416D6F756E743E0A20202020202020203C6361633A4974656D3E3C6362633A4E616D653E457373656E3C2F6362633A4E616D653E0A20202020202020203C6361633A53656C6C6572734974656D4964656E74696669636174696F6E3E3C6362633A49443E412D373C2F6362633A49443E3C2F6361633A53656C6C6572734974656D4964656E74696669636174696F6E3E0A20202020202020203C6361633A436C617373696669656454617843617465676F72793E3C6362633A50657263656E743E31393C2F6362633A50657263656E743E3C2F6361633A436C617373696669656454617843617465676F72793E3C2F6361633A4974656D3E0A20202020202020203C2F6361633A496E766F6963654C696E653E3C2F496E766F6963653E');
CREATE TABLE outcomes (
	invoice_id INTEGER NOT NULL, 
	entry_id INTEGER NOT NULL, 
	status TEXT DEFAULT '' NOT NULL, 
	difference TEXT NOT NULL, 
	reading TEXT DEFAULT '' NOT NULL, 
	cause TEXT DEFAULT '' NOT NULL, 
	odds TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_outcomes_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE, 
	CONSTRAINT fk_outcomes_entry_id FOREIGN KEY(entry_id) REFERENCES entries (id) ON DELETE CASCADE
);
INSERT INTO "outcomes" VALUES(6,1,'certain','0.00','{"basis":"net","adjustment":"none","percent":null,"accounts":[],"lines":[]}','','');
CREATE TABLE overwritten (
	file_id INTEGER NOT NULL, 
	"table" TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	changes TEXT NOT NULL, 
	CONSTRAINT fk_overwritten_file_id FOREIGN KEY(file_id) REFERENCES files (id) ON DELETE CASCADE
);
INSERT INTO "overwritten" VALUES(2,'settings','layouts','{"value":[null,{"a8d3bb625117dfe4":{"columns":{},"date_order":"dmy","decimal_mark":null}}]}');
INSERT INTO "overwritten" VALUES(3,'suppliers','2','{"vat_id":["","DE000000001"],"iban":["","DE00000000000000000001"]}');
CREATE TABLE parts (
	line_id INTEGER NOT NULL, 
	position INTEGER DEFAULT '0' NOT NULL, 
	account TEXT DEFAULT '' NOT NULL, 
	details TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_parts_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE
);
INSERT INTO "parts" VALUES(4,1,'4650','{"account":"","amount":null,"percent":"70","tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null}');
INSERT INTO "parts" VALUES(4,2,'4930','{"account":"","amount":null,"percent":null,"tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null}');
CREATE TABLE postings (
	id INTEGER NOT NULL, 
	entry_id INTEGER NOT NULL, 
	account TEXT DEFAULT '' NOT NULL, 
	amount TEXT NOT NULL, 
	role TEXT DEFAULT '' NOT NULL, 
	text TEXT DEFAULT '' NOT NULL, 
	area TEXT DEFAULT '' NOT NULL, 
	tax_key TEXT DEFAULT '' NOT NULL, 
	cost_centre TEXT DEFAULT '' NOT NULL, 
	gross TEXT, 
	foreign_amount TEXT, 
	currency TEXT DEFAULT '' NOT NULL, 
	"row" INTEGER DEFAULT '0' NOT NULL, 
	tax_case TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_postings PRIMARY KEY (id), 
	CONSTRAINT fk_postings_entry_id FOREIGN KEY(entry_id) REFERENCES entries (id) ON DELETE CASCADE
);
INSERT INTO "postings" VALUES(1,1,'4930','5.00','expense','','','','',NULL,NULL,'',0,'');
CREATE TABLE questions (
	line_id INTEGER NOT NULL, 
	entry_id INTEGER NOT NULL, 
	settles FLOAT NOT NULL, 
	chances TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_questions_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE, 
	CONSTRAINT fk_questions_entry_id FOREIGN KEY(entry_id) REFERENCES entries (id) ON DELETE CASCADE
);
CREATE TABLE records (
	id INTEGER NOT NULL, 
	invoice_id INTEGER NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	source TEXT DEFAULT '' NOT NULL, 
	supplier_id INTEGER NOT NULL, 
	number TEXT DEFAULT '' NOT NULL, 
	date DATE, 
	content TEXT DEFAULT '' NOT NULL, 
	work TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_records PRIMARY KEY (id), 
	CONSTRAINT fk_records_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE, 
	CONSTRAINT fk_records_supplier_id FOREIGN KEY(supplier_id) REFERENCES suppliers (id)
);
INSERT INTO "records" VALUES(1,1,1,'history',1,'1','2025-01-10','{"number":"1","date":"2025-01-10","supplier":{"name":"","vat_id":"","tax_code":"","iban":"","creditor":"","country":""},"lines":[{"description":"Toner","amount":"50.00","area":"","account":"4930","tax_key":"","cost_centre":"","kind":"item","vat_rate":null,"article":"","quantity":null,"account_hint":"","row":0,"details":{"vat_category":"","unit_price":null,"period":null,"note":"","includes_vat":false}}],"currency":"","credit_note":false,"recipient":null,"payment_method":"","due_date":null,"service_date":null,"taxes":[],"gross":null,"details":{"kind":"invoice","type_code":"","seller_name":"","seller_vat_id":"","seller_country":"","ibans":[],"references":[],"prepaid":"0","rounding":"0","withholding":"0","payable":null,"split_payment":false,"printed_negative":false,"period":null,"tax_currency":"","tax_currency_vat":null,"exchange_rate":null,"terms":"","cash_discounts":[],"notes":[],"exemption_reasons":[],"received":null,"contribution":"0","unsplit_vat":[]}}','');
INSERT INTO "records" VALUES(3,1,2,'history',1,'1','2025-01-10','{"number":"1","date":"2025-01-10","supplier":{"name":"Büro Beispiel","vat_id":"","tax_code":"","iban":"","creditor":"","country":""},"lines":[{"description":"Toner","amount":"50.00","area":"","account":"4930","tax_key":"","cost_centre":"","kind":"item","vat_rate":null,"article":"","quantity":null,"account_hint":"","row":2,"details":{"vat_category":"","unit_price":null,"period":null,"note":"","includes_vat":false}}],"currency":"","credit_note":false,"recipient":null,"payment_method":"","due_date":null,"service_date":null,"taxes":[],"gross":null,"details":{"kind":"invoice","type_code":"","seller_name":"","seller_vat_id":"","seller_country":"","ibans":[],"references":[],"prepaid":"0","rounding":"0","withholding":"0","payable":null,"split_payment":false,"printed_negative":false,"period":null,"tax_currency":"","tax_currency_vat":null,"exchange_rate":null,"terms":"","cash_discounts":[],"notes":[],"exemption_reasons":[],"received":null,"contribution":"0","unsplit_vat":[]}}','');
INSERT INTO "records" VALUES(6,6,4,'table',1,'8','2025-04-01','{"number":"8","date":"2025-04-01","supplier":{"name":"","vat_id":"","tax_code":"","iban":"","creditor":"","country":""},"lines":[{"description":"Papier","amount":"5.00","area":"","account":"","tax_key":"","cost_centre":"","kind":"item","vat_rate":null,"article":"","quantity":null,"account_hint":"","row":0,"details":{"vat_category":"","unit_price":null,"period":null,"note":"","includes_vat":false}}],"currency":"","credit_note":false,"recipient":null,"payment_method":"","due_date":null,"service_date":null,"taxes":[],"gross":null,"details":{"kind":"invoice","type_code":"","seller_name":"","seller_vat_id":"","seller_country":"","ibans":[],"references":[],"prepaid":"0","rounding":"0","withholding":"0","payable":null,"split_payment":false,"printed_negative":false,"period":null,"tax_currency":"","tax_currency_vat":null,"exchange_rate":null,"terms":"","cash_discounts":[],"notes":[],"exemption_reasons":[],"received":null,"contribution":"0","unsplit_vat":[]}}','');
INSERT INTO "records" VALUES(8,6,5,'history',1,'8','2025-04-01','{"number":"8","date":"2025-04-01","supplier":{"name":"Büro Beispiel","vat_id":"","tax_code":"","iban":"","creditor":"","country":""},"lines":[{"description":"","amount":"5.00","area":"","account":"4930","tax_key":"","cost_centre":"","kind":"item","vat_rate":null,"article":"","quantity":null,"account_hint":"","row":2,"details":{"vat_category":"","unit_price":null,"period":null,"note":"","includes_vat":false}}],"currency":"","credit_note":false,"recipient":null,"payment_method":"","due_date":null,"service_date":null,"taxes":[],"gross":null,"details":{"kind":"invoice","type_code":"","seller_name":"","seller_vat_id":"","seller_country":"","ibans":[],"references":[],"prepaid":"0","rounding":"0","withholding":"0","payable":null,"split_payment":false,"printed_negative":false,"period":null,"tax_currency":"","tax_currency_vat":null,"exchange_rate":null,"terms":"","cash_discounts":[],"notes":[],"exemption_reasons":[],"received":null,"contribution":"0","unsplit_vat":[]}}','');
CREATE TABLE rule_parts (
	rule_id INTEGER NOT NULL, 
	position INTEGER DEFAULT '0' NOT NULL, 
	account TEXT DEFAULT '' NOT NULL, 
	details TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_rule_parts_rule_id FOREIGN KEY(rule_id) REFERENCES expert_rules (id) ON DELETE CASCADE
);
CREATE TABLE settings (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY ("key")
);
INSERT INTO "settings" VALUES('layouts','{"a8d3bb625117dfe4":{"columns":{},"date_order":"dmy","decimal_mark":null}}');
INSERT INTO "settings" VALUES('typed_creditors','["70001"]');
INSERT INTO "settings" VALUES('custody','{"lineage":"0bcacba9b0007e5d7a72fbb7ee05fa6d","home":"books","standing":"client","title":"","origin":"","copied_at":null,"restored_at":null,"export_folders":[]}');
INSERT INTO "settings" VALUES('unfetched_batches','[1]');
CREATE TABLE suppliers (
	id INTEGER NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	vat_id TEXT DEFAULT '' NOT NULL, 
	tax_code TEXT DEFAULT '' NOT NULL, 
	iban TEXT DEFAULT '' NOT NULL, 
	creditor TEXT DEFAULT '' NOT NULL, 
	file_id INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_suppliers PRIMARY KEY (id)
);
INSERT INTO "suppliers" VALUES(1,'Büro Beispiel','','','','',1);
INSERT INTO "suppliers" VALUES(2,'Gasthof Fiktiv','DE000000001','','DE00000000000000000001','70001',1);
CREATE TABLE suspicions (
	invoice_id INTEGER NOT NULL, 
	other_id INTEGER NOT NULL, 
	reason TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT fk_suspicions_invoice_id FOREIGN KEY(invoice_id) REFERENCES invoices (id) ON DELETE CASCADE, 
	CONSTRAINT fk_suspicions_other_id FOREIGN KEY(other_id) REFERENCES invoices (id) ON DELETE CASCADE
);
CREATE TABLE topic_choices (
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	blocked BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_topic_choices PRIMARY KEY (kind, text)
);
INSERT INTO "topic_choices" VALUES('description','papier',1);
CREATE TABLE trail (
	id INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	user TEXT DEFAULT '' NOT NULL, 
	action TEXT DEFAULT '' NOT NULL, 
	line_id INTEGER NOT NULL, 
	invoice TEXT DEFAULT '' NOT NULL, 
	position INTEGER DEFAULT '0' NOT NULL, 
	supplier TEXT DEFAULT '' NOT NULL, 
	description TEXT DEFAULT '' NOT NULL, 
	amount TEXT, 
	account TEXT DEFAULT '' NOT NULL, 
	tax_key TEXT DEFAULT '' NOT NULL, 
	cost_centre TEXT DEFAULT '' NOT NULL, 
	creditor TEXT DEFAULT '' NOT NULL, 
	once BOOLEAN DEFAULT 0 NOT NULL, 
	suggested TEXT DEFAULT '' NOT NULL, 
	probability FLOAT, 
	sure BOOLEAN DEFAULT 0 NOT NULL, 
	advice TEXT DEFAULT '' NOT NULL, 
	"before" TEXT DEFAULT '' NOT NULL, 
	undoes INTEGER DEFAULT '0' NOT NULL, 
	coding TEXT DEFAULT '' NOT NULL, 
	handling TEXT DEFAULT '' NOT NULL, 
	message TEXT DEFAULT '' NOT NULL, 
	invoice_id INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_trail PRIMARY KEY (id)
);
INSERT INTO "trail" VALUES(1,7,'2027-01-04 17:40:28.361353','anna','split',4,'RE-1',1,'Gasthof Fiktiv','Essen','100.01','4650','','','',0,'4650',0.205695,0,'{"invoice":"RE-1","line":1,"line_id":4,"date":"2025-03-14","supplier":"Gasthof Fiktiv","area":"Musterwerk Verwaltung","description":"Essen","amount":"100.01","sure":false,"unfamiliar":false,"suggestions":[{"account":"4650","name":"","probability":0.205695,"evidence":[{"conditions":[{"path":"supplier","value":"gasthof fiktiv"}],"account":"4650","correct":1,"predicted":2,"confidence":0.1429,"newest":false,"streak":0,"kind":"rule"},{"line_id":2,"similarity":0.2208,"attributes":null,"kind":"case"},{"runner_up":"0480","supplier":-0.2931,"text":0.0,"area":0.0,"amount":0.6999,"cases":0.4412,"profile":0.0,"handbook":0.0,"usage":0.1189,"kind":"influence"}],"tax_key":"","cost_centre":"","coding":[]},{"account":"0480","name":"","probability":0.078221,"evidence":[{"conditions":[{"path":"supplier","value":"gasthof fiktiv"}],"account":"0480","correct":1,"predicted":2,"confidence":0.1429,"newest":false,"streak":1,"kind":"rule"},{"line_id":3,"similarity":0.2208,"attributes":null,"kind":"case"}],"tax_key":"","cost_centre":"","coding":[]},{"account":"4930","name":"","probability":0.013968,"evidence":[{"conditions":[],"account":"4930","correct":2,"predicted":4,"confidence":0.2222222222222222,"newest":false,"streak":0,"kind":"rule"}],"tax_key":"","cost_centre":"","coding":[]}]}','{"booking":{"line_id":4,"account":"","origin":null,"tax_key":"","cost_centre":"","once":false,"coding":[]},"postponed":false,"creditor":"","handling":null}',0,'[{"account":"4650","amount":null,"percent":"70","tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null},{"account":"4930","amount":null,"percent":null,"tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null}]','','',0);
INSERT INTO "trail" VALUES(2,8,'2027-01-04 17:40:28.404320','','supplier',0,'',0,'','',NULL,'','','','',0,'',NULL,0,'','{"rows":[{"table":"suppliers","key":[2],"before":{"creditor":""},"after":{"creditor":"70001"}}],"note":null}',0,'','','{"code":"supplier.creditor_set","arguments":{"name":"Gasthof Fiktiv","old":"–","new":"70001"}}',0);
INSERT INTO "trail" VALUES(3,9,'2027-01-04 17:40:28.438198','','account',0,'',0,'','',NULL,'','','','',0,'',NULL,0,'','{"rows":[{"table":"accounts","key":["0480"],"before":{"closed":false,"successor":""},"after":{"closed":true,"successor":"4930"}}],"note":null}',0,'','','{"code":"account.was_succeeded","arguments":{"account":"0480","successor":"4930"}}',0);
INSERT INTO "trail" VALUES(4,10,'2027-01-04 17:40:28.503068','anna','rule',0,'',0,'','',NULL,'','','','',0,'',NULL,0,'','{"rows":[{"table":"expert_rules","key":[1],"before":null,"after":{"id":1,"account":"4650","topics":"","supplier":"Gasthof Fiktiv","area":"","min_amount":null,"max_amount":null,"valid_from":null,"valid_to":null,"note":"","author":"anna","created":"2027-01-04","dismissed":false}}],"note":null}',0,'','','{"code":"expert.added","arguments":{"rule":{"code":"change.rule","arguments":{"id":1,"rule":{"code":"change.rule_summary","arguments":{"conditions":["Gasthof Fiktiv"],"accounts":["4650"]}}}}}}',0);
INSERT INTO "trail" VALUES(5,11,'2027-01-04 17:40:28.529845','','topic',0,'',0,'','',NULL,'','','','',0,'',NULL,0,'','{"rows":[{"table":"topic_choices","key":["description","papier"],"before":null,"after":{"kind":"description","text":"papier","blocked":true}}],"note":null}',0,'','','{"code":"topic.was_blocked","arguments":{"text":"papier"}}',0);
INSERT INTO "trail" VALUES(6,12,'2027-01-04 17:40:28.766997','anna','settle',4,'RE-1',1,'Gasthof Fiktiv','Essen','100.01','4650','','','70001',0,'',NULL,0,'','{"booking":{"line_id":4,"account":"4650","origin":"decision","tax_key":"","cost_centre":"","once":false,"coding":[{"account":"4650","amount":null,"percent":"70","tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null},{"account":"4930","amount":null,"percent":null,"tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null}]},"postponed":false,"creditor":"70001","handling":{"exclusion":"","note":"","question":"","exchange_rate":null,"paid_from":null,"deposits":[],"settlements":[]}}',0,'[{"account":"4650","amount":null,"percent":"70","tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null},{"account":"4930","amount":null,"percent":null,"tax_key":null,"cost_centre":"","second_cost_centre":null,"treatment":null,"booking_text":null,"accrual":null}]','{"exclusion":"","note":"","question":"","exchange_rate":null,"paid_from":null,"deposits":[],"settlements":[{"code":"invalid_vat_id","subject":"DE000000001","answer":"confirm"}]}','',0);
CREATE TABLE unreadable_files (
	id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	file_id INTEGER, 
	name TEXT DEFAULT '' NOT NULL, 
	digest TEXT DEFAULT '' NOT NULL, 
	problem TEXT DEFAULT '' NOT NULL, 
	dismissal TEXT DEFAULT '' NOT NULL, 
	dismissed_by TEXT DEFAULT '' NOT NULL, 
	dismissed_at DATETIME, 
	content BLOB, 
	CONSTRAINT pk_unreadable_files PRIMARY KEY (id), 
	CONSTRAINT fk_unreadable_files_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE, 
	CONSTRAINT fk_unreadable_files_file_id FOREIGN KEY(file_id) REFERENCES files (id) ON DELETE SET NULL
);
CREATE TABLE verdicts (
	kind TEXT DEFAULT '' NOT NULL, 
	one_id INTEGER DEFAULT '0' NOT NULL, 
	other_id INTEGER DEFAULT '0' NOT NULL, 
	same BOOLEAN DEFAULT 0 NOT NULL
);
CREATE INDEX ix_suppliers_name ON suppliers (name);
CREATE INDEX ix_trail_invoice_id ON trail (invoice_id);
CREATE INDEX ix_trail_step ON trail (step);
CREATE INDEX ix_trail_undoes ON trail (undoes);
CREATE INDEX ix_trail_line_id ON trail (line_id);
CREATE INDEX ix_invoices_source ON invoices (source);
CREATE INDEX ix_invoices_supplier_id ON invoices (supplier_id);
CREATE INDEX ix_invoices_number ON invoices (number);
CREATE INDEX ix_invoices_link ON invoices (link);
CREATE INDEX ix_aliases_supplier_id ON aliases (supplier_id);
CREATE INDEX ix_files_import_id ON files (import_id);
CREATE INDEX ix_files_digest ON files (digest);
CREATE INDEX ix_rule_parts_rule_id ON rule_parts (rule_id);
CREATE INDEX ix_batch_files_batch_id ON batch_files (batch_id);
CREATE INDEX ix_batch_creditors_batch_id ON batch_creditors (batch_id);
CREATE INDEX ix_lines_account ON lines (account);
CREATE INDEX ix_lines_revision ON lines (revision);
CREATE INDEX ix_lines_invoice_id ON lines (invoice_id);
CREATE INDEX ix_originals_file_id ON originals (file_id);
CREATE INDEX ix_overwritten_file_id ON overwritten (file_id);
CREATE INDEX ix_entries_supplier_id ON entries (supplier_id);
CREATE INDEX ix_entries_number ON entries (number);
CREATE INDEX ix_entries_invoice_id ON entries (invoice_id);
CREATE INDEX ix_entries_stand_in_id ON entries (stand_in_id);
CREATE INDEX ix_comparisons_invoice_id ON comparisons (invoice_id);
CREATE INDEX ix_records_supplier_id ON records (supplier_id);
CREATE INDEX ix_records_invoice_id ON records (invoice_id);
CREATE INDEX ix_records_number ON records (number);
CREATE INDEX ix_suspicions_other_id ON suspicions (other_id);
CREATE INDEX ix_suspicions_invoice_id ON suspicions (invoice_id);
CREATE INDEX ix_unreadable_files_file_id ON unreadable_files (file_id);
CREATE INDEX ix_unreadable_files_import_id ON unreadable_files (import_id);
CREATE INDEX ix_documents_invoice_id ON documents (invoice_id);
CREATE INDEX ix_named_deposits_other_id ON named_deposits (other_id);
CREATE INDEX ix_named_deposits_invoice_id ON named_deposits (invoice_id);
CREATE INDEX ix_batch_entries_batch_id ON batch_entries (batch_id);
CREATE INDEX ix_batch_entries_invoice_id ON batch_entries (invoice_id);
CREATE INDEX ix_parts_line_id ON parts (line_id);
CREATE INDEX ix_parts_account ON parts (account);
CREATE INDEX ix_postings_entry_id ON postings (entry_id);
CREATE INDEX ix_outcomes_entry_id ON outcomes (entry_id);
CREATE INDEX ix_outcomes_invoice_id ON outcomes (invoice_id);
CREATE INDEX ix_questions_line_id ON questions (line_id);
CREATE INDEX ix_questions_entry_id ON questions (entry_id);
COMMIT;
