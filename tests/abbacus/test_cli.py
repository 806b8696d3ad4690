from tests.factories import NIGHT, TIDE, jsonl_file, poem


def test_import_finishes_its_jobs_and_goes_on_past_a_bad_file(new_site, tmp_path):
    (tmp_path / "good.jsonl").write_bytes(jsonl_file(poem(TIDE, NIGHT, schemes=["abab"])).data)
    (tmp_path / "bad.xml").write_text("<TEI>\n<l>torn")
    site = new_site()
    done = site.run("import_poems", "--corpus", "Harbour", "--gold", "bad.xml", "good.jsonl", check=False)
    assert (done.returncode, "bad.xml, line 2" in done.stderr) == (1, True)
    code = "print(Suggestion.objects.count(), set(Job.objects.values_list('state', flat=True)))"
    assert site.run("shell", "--verbosity=0", "--command", code).stdout == "2 {'done'}\n"
    assert "tide,side,en,rhyme" in site.run("export_gold", "--corpus", "Harbour", "--to", "pairs").stdout
