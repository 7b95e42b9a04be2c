extension HelpTopic {
    static var projectFile: HelpTopic {
        let example = """
            default: dev
            vars:
              PORT: 3000                                   # a setting
              STRIPE_KEY: vault://$env/api/STRIPE_KEY      # a secret
              DATABASE_URL: postgres://app:{{ vault://$env/api/DB_PASSWORD }}@db/app
            environments:
              dev:
              staging:
                vars: {PORT: 443}
              preview:
                extends: staging
            """
        let keys = [
            ("vars", "Variables: text, vault://REFERENCE, or text with the placeholders of inject in it"),
            ("use", "Selectors, as for run. A later one wins, and vars win over all"),
            ("files", "Variables that hold the path of a file in memory, as with run --file"),
            ("require", "Variables that must have a value which is not empty"),
            ("environments", "For each, the four keys above, over those at the top, and these two:"),
            ("extends", "The environment that gives each variable which this one lacks"),
            ("omit", "Variables that this one does not get from the top, a selector or its base"),
            ("default", "The environment of run and env without -e or VAULT_ENV"),
            ("optional", "Variables that only some environments need, so that check does not warn of them"),
        ]
        let rules = """
            $env is the environment's name, in selectors and references. With extends, it is the nearest
            environment that has the entry. Every value is text as it is spelled: no, 007 and 1.10 arrive
            unchanged. Put quotes around one that starts with {{, or that holds " #" or ": ". A project cannot
            set PATH or other variables that decide which program runs.

            With -e, `vault set`, `vault rm`, `vault edit` and `vault import` change the file for you, as do
            `vault promote` and `vault extend`. They keep comments, order and quoting.

            The file holds at most 1 MiB (also with its aliases written out), 16 levels, 1,000 aliases and 256
            environments. One use holds 1,000 selectors, one files 256 variables, and extends goes 8 deep. One
            command goes through at most 200,000 variables, in all environments together. A fault exits 8.
            """
        return HelpTopic(
            name: "vault.yaml", title: "The project file", summary: "The file that gives a project its variables",
            blocks: [
                .shellLines(example.split(separator: "\n").map(String.init)),
                .definitions(titles: ("Key", "Holds"), keys), .paragraphs(rules),
            ])
    }
}
