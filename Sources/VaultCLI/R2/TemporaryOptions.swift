import VaultRemote

/// `--ttl`, `--scope` and `--path`, which put a temporary set in the place of a stored one.
enum TemporaryOptions {
    static var ttl: Option {
        Option("ttl", value: "DURATION", "Use temporary R2 credentials that last this long (default: 1h)")
    }
    static var scope: Option {
        Option(
            "scope", value: "SCOPE",
            "object-read-only (default), object-read-write, admin-read-only or admin-read-write")
    }
    static var path: Option {
        Option("path", value: "PREFIX", repeats: true, "Limit temporary credentials to the objects under PREFIX")
    }
    static var options: [Option] { [ttl, scope, path] }

    /// With the defaults for what is not given.
    static func grant(_ arguments: Arguments) throws -> Grant {
        let scope = try arguments.choice(scope, among: Grant.Permission.allCases.map { ($0.rawValue, $0) })
        return try Grant(
            seconds: arguments.duration(ttl).map(Int64.init) ?? Lifetime.standard,
            scope: scope ?? .objectReadOnly, prefixes: arguments.texts(path))
    }

    /// Nil unless one of the options is given. In a sandbox the broker holds a set to them, so none is replaced.
    static func requested(in arguments: Arguments) throws -> Grant? {
        options.contains(where: arguments.has) && !arguments.has(SandboxedRun.sandbox) ? try grant(arguments) : nil
    }
}
