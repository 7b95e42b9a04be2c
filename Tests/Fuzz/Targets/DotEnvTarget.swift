import VaultMigration
import VaultText

extension FuzzTarget {
    /// The scanner in each dialect, and the writer that it must read back.
    static let dotenv = FuzzTarget(name: "dotenv", seeds: dotenvSeeds) { input in
        for dialect in DotEnv.Dialect.allCases {
            let file = try attempt { try DotEnv(input, dialect: dialect) }
            let fills = file?.assignments.flatMap(\.fills) ?? []
            try require(dialect == .compose || fills.isEmpty, "literal expands nothing")
        }
        guard let file = try attempt({ try DotEnv(input) }) else { return false }
        for assignment in file.assignments {
            for fill in assignment.fills {
                let used = fill.assignment.map { file.assignments[$0].value }
                try require(used == Bytes(assignment.value[fill.range]), "a reference is filled with its value")
            }
        }
        let written = file.variables.filter { DotEnv.line($0.name, $0.value) != nil }
        let again = try DotEnv(written.flatMap { DotEnv.line($0.name, $0.value) ?? [] }).variables
        try require(again.map(\.name) == written.map(\.name), "written names come back")
        try require(again.map(\.value) == written.map(\.value), "written values come back")
        return true
    }

    private static func dotenvSeeds() -> [Bytes] {
        [
            "A=1 # note\r\nexport B=\"a\\n\\$b\n\" C='x'\\''y'\nURL=x://${B}@h:${A:-1}${U:+$A}\nunset D\nE\n",
            "a.b: 'it\\'s'\nT=`a #b`\nJSON={\"a\":1}\nP='C:\\dir\\'\n",
        ].map(Bytes.init(text:))
    }
}
