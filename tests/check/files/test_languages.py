import pytest

from sevwatch.check.files.columns import NAMES
from sevwatch.check.files.helpdesks import VOCABULARY, keys_of

HEADERS = {
    "Jira": [
        "Clave de la incidencia;Resumen;Descripción;Prioridad;Estado;Creada;Resuelta",
        "Clé de ticket;Résumé;Description;Priorité;État;Création;Résolue",
        "Vorgangsschlüssel;Zusammenfassung;Beschreibung;Priorität;Status;Erstellt;Erledigt",
        "Chave da item;Resumo;Descrição;Prioridade;Status;Criado;Resolvido",
    ],
    "ServiceNow": [
        "Número;Descripción breve;Descripción;Prioridad;Estado;Abierto;Resuelto",
        "Numéro;Brève description;Description;Priorité;État;Ouvert;Résolu",
        "Nummer;Kurzbeschreibung;Beschreibung;Priorität;Status;Geöffnet;Gelöst",
        "Número;Descrição resumida;Descrição;Prioridade;Estado;Aberto;Resolvido",
        "inc_number;inc_short_description;inc_description;inc_priority;inc_state;inc_opened_at;inc_resolved_at",
    ],
    "Zendesk": ["Id;Asunto;Descripción;Prioridad;Estado;Creado el;Resuelto el;Vía"],
    "Freshdesk": [
        "ID du ticket;Objet;Description;Priorité;État;Heure de création;Heure de résolution;Source"
    ],
    "HubSpot": [
        "Record ID;Ticket name;Ticket description;Priority;Ticket status;Create date;Close date",
        "Datensatz-ID;Ticketname;Ticketbeschreibung;Priorität;Ticketstatus;Erstellungsdatum;Abschlussdatum",
        "ID do registro;Nome do ticket;Descrição do ticket;Prioridade;Status do ticket;Data de criação;"
        "Data de fechamento",
    ],
    "GLPI": [
        "ID;Title;Description;Priority;Status;Opening date;Resolution date",
        "ID;Título;Descrição;Prioridade;Status;Data de abertura;Data da solução",
    ],
    "Znuny": ["Ticket#;Titel;Text;Priorität;Status;Erstellt;Geschlossen;Queue;Alter"],
    "Intercom": ["id;source.subject;source.body;priority;state;created_at;statistics.last_close_at"],
    "": ["NUMERO_TICKET;ASUNTO;DESCRIPCION;PRIORIDAD;ESTADO;FechaDeCreacion;fecha_cierre"],
}


@pytest.mark.parametrize(("name", "header"), [(name, h) for name, listed in HEADERS.items() for h in listed])
def test_a_header_is_read_in_its_language(read, name, header):
    result = read(f"{header}\n7;Till;It is on fire;P2;Closed;2026-03-16 09:00;2026-03-16 10:00\n")

    assert result.file.format == (f"{name} export" if name else "table of tickets")
    assert result.story() == ["03-16 09:00 classified P2", "03-16 10:00 status resolved"]
    first = result.events[0]
    assert (first.ticket_id, first.subject, first.body) == ("7", "Till", "It is on fire")


@pytest.mark.parametrize(
    ("header", "written", "expected"),
    [
        ("id,prioridad", "Urgente|Alta|Media|Baja|Muy baja", "P1 P2 P3 P4 P4"),
        ("id,prioridad", "Muy urgente|Urgente|Mediana", "P1 P2 P3"),
        ("id,priorité", "La plus élevée|ELEVEE|Normale|Faible", "P1 P2 P3 P4"),
        ("id,priorité", "Bloquant|Critique|Majeur|Mineur", "P1 P2 P3 P4"),
        ("id,priorität", "1 - Kritisch|2 - Hoch|3 - Mäßig|5 - Planung|Dringend (4)", "P1 P2 P3 P4 P1"),
        ("id,prioridade", "Crítica|Média|Mais baixa|Prioridade 2", "P1 P3 P4 P2"),
        ("id,priority", "5 very high|4 high|3 normal|2 low|1 very low", "P1 P2 P3 P4 P4"),
        ("id,priorité", "5 très haute|1 très basse", "P1 P4"),
        ("id,priority,title,opening date", "Major|Very high|High|Medium", "P1 P1 P2 P3"),
        ("id,priority,title,opening date", "Critical|Major|Minor", "P1 P2 P3"),
        ("id,priority,entities_id", "6|5|4|3|1", "P1 P1 P2 P3 P4"),
        ("id,priority,source_body", "priority|not_priority|high", "P1 P3 P2"),
    ],
)
def test_priorities_are_read_in_their_language_and_on_their_scale(read, header, written, expected):
    rest = ",2026-03-16" * (header.count(",") - 1)
    rows = "".join(f"{n},{priority}{rest}\n" for n, priority in enumerate(written.split("|")))

    assert " ".join(event.severity for event in read(f"{header}\n{rows}").events) == expected


def test_a_team_s_alias_wins_over_a_translation(read):
    result = read("Resumen,Clave de incidencia,Prioridad\nx,A-1,Alta\n", severity={"alta": "P1"}.get)

    assert result.events[0].severity == "P1"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("En attente du client", "pending"),
        ("Résolu (Support)", "resolved"),
        ("erfolgreich geschlossen", "resolved"),
        ("pending auto close+", "pending"),
        ("Concluído", "resolved"),
        ("Esperando al cliente", "pending"),
    ],
)
def test_statuses_are_read_in_their_language(read, written, expected):
    result = read(
        "id,priority,created,updated,status\n1,P3,2026-03-16,2026-03-16,En cours (Attribué)\n"
        f"1,P3,2026-03-16,2026-03-17,{written}\n"
    )

    assert [event.status for event in result.of("status")] == [expected]


@pytest.mark.parametrize(
    "written",
    [
        "01/févr./26 14:05",
        "01/fev/26 2:05 PM",
        "01/fev/26 2:05 da tarde",
        "01/feb./26 2:05 p. m.",
        "dom., 1 de febrero de 2026 a las 14:05",
        "domingo, 1º de fevereiro de 2026 às 14h05",
        "dimanche 1er février 2026 à 14 h 05",
        "Sonntag, 1. Februar 2026 um 14:05 Uhr",
        "So., 01.02.2026, 14:05",
        "01.02.2026 - 14:05",
        "01.02.2026 15:05:00 (Europe/Berlin)",
        "2026-02-01 11:05:00 (America/Sao_Paulo)",
    ],
)
def test_dates_are_read_in_their_language(read, written):
    assert read(f"id;priority;created\n1;P3;{written}\n").story() == ["02-01 14:05 classified P3"]


def test_every_month_is_read_in_every_language(read):
    years = (
        "ene feb mar abr may jun jul ago sept oct nov dic",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
        "jan fev mar abr mai jun jul ago set out nov dez",
    )
    rows = "".join(f"P3,02/{month}/25 09:00\n" for year in years for month in year.split())

    assert [event.at.month for event in read(f"priority,created\n{rows}").events] == [*range(1, 13)] * 4


def test_a_zone_in_the_header_is_the_file_s(read):
    result = read("id,priority,Created at (Europe/Berlin)\n1,P3,2026-03-16 10:00\n")

    assert result.story() == ["03-16 09:00 classified P3"]


@pytest.mark.parametrize(
    "groups",
    [
        NAMES.values(),
        map(keys_of, VOCABULARY.statuses.values()),
        map(keys_of, VOCABULARY.outcomes.values()),
        [keys_of(names) for _, names in VOCABULARY.priorities.values()],
    ],
)
def test_no_word_of_the_vocabulary_has_two_meanings(groups):
    keys = [key for group in groups for key in set(group)]

    assert {key for key in keys if keys.count(key) > 1} == set()
