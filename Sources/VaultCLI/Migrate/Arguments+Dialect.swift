import VaultMigration

extension Option {
    static var dialect: Option {
        Option("dialect", value: "compose|literal", "Read .env as Compose does, or with nothing expanded or cut")
    }
}

extension Arguments {
    func dialect() throws -> DotEnv.Dialect? {
        try text(.dialect).map {
            try choose($0, as: "--dialect", among: DotEnv.Dialect.allCases.map { ($0.rawValue, $0) })
        }
    }
}
