include(../support/Suites.cmake)
larder_add_suites(conformance SUITES scenarios crystal_craze FIXTURE_SCRIPT make_fixtures.py)
