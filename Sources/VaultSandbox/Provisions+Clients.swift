import VaultBroker
import VaultSystem
import VaultText

/// The variables and files with which unchanged clients work inside.
extension Provisions {
    /// A hidden file looks empty, and `git add` would record that. With this filter, git keeps what it has of the file.
    package mutating func keepGitFromEmptying(filesHiddenBy walls: Walls) {
        guard !walls.hiddenInProject.isEmpty else { return }
        let patterns = Set(walls.hiddenInProject.map(Path.name(of:))).map { name in
            name.utf8.map { $0.isASCIIAlphanumeric || "._-".utf8.contains($0) ? $0 : UInt8(ascii: "?") }
        }
        files.append((Self.folder + "/gitattributes", patterns.flatMap { $0 + " filter=vault-hidden\n".utf8 }))
        configureGit("core.attributesFile", Self.folder + "/gitattributes")
        configureGit(
            "filter.vault-hidden.clean",
            "if [ -w %f ] || [ -s %f ]; then cat; else git cat-file blob :%f 2>/dev/null || true; fi")
    }

    /// Over TLS, aws and boto3 guard an upload by its checksum alone. Over the plain HTTP to the broker they would also
    /// hash it, which makes it up to a third slower. The user's own settings come first.
    package mutating func spareAWSASecondHash(within walls: Walls) {
        let settings = ["AWS_CONFIG_FILE", "AWS_REQUEST_CHECKSUM_CALCULATION"]
        guard !plan.buckets.isEmpty, settings.allSatisfy({ value(of: $0) == nil }), !walls.showsInHome(".aws/config")
        else { return }
        files.append((Self.folder + "/aws-config", Bytes("[default]\ns3 =\n  payload_signing_enabled = false\n".utf8)))
        give("AWS_CONFIG_FILE", Self.folder + "/aws-config")
    }

    mutating func steerClients() throws(SandboxError) {
        for name in ["HTTPS_PROXY", "https_proxy"] { give(name, "http://127.0.0.1:\(plan.proxyPort)") }
        for name in ["NO_PROXY", "no_proxy"] { give(name, "localhost,127.0.0.1,::1") }
        give("NODE_USE_ENV_PROXY", "1")
        var steered: [String: ServiceGrant] = [:]
        for grant in plan.services {
            for name in grant.binding.urlVariables {
                if let other = steered[name], other.port != grant.port {
                    throw .sharedURLVariable(name, entries: [other.entry, grant.entry])
                }
                steered[name] = grant
                give(name, grant.insideURL)
            }
        }
        // Of several tokens, git takes the one that gh would.
        let github = plan.services.filter { $0.binding.known == .github }
        let named = ["GH_TOKEN", "GITHUB_TOKEN"].compactMap { name in
            github.first { Bytes($0.standIn.utf8) == value(of: name) }
        }
        if let grant = named.first ?? github.first { steerGitAndGH(to: grant) }
        if let npm = plan.services.first(where: { $0.binding.known == .npm }) {
            files.append((Self.folder + "/npmrc", Bytes("//127.0.0.1:\(npm.port)/:_authToken=\(npm.standIn)\n".utf8)))
            give("npm_config_userconfig", Self.folder + "/npmrc")
        }
    }

    /// git takes the broker for a proxy, so that a remote's URL still names github.com, where gh looks for it.
    private mutating func steerGitAndGH(to grant: ServiceGrant) {
        let plain = "http://github.com/"
        let remotes = ["https://github.com/", "git@github.com:", "ssh://git@github.com/"]
        for remote in remotes { configureGit("url.\(plain).insteadOf", remote) }
        configureGit("http.\(plain).proxy", grant.insideURL)
        configureGit("http.\(plain).extraHeader", "Authorization: token " + grant.standIn)
        let folder = Self.folder + "/gh"
        files.append((folder + "/config.yml", Bytes("version: \"1\"\nhttp_unix_socket: \(folder)/socket\n".utf8)))
        sockets.append((folder + "/socket", grant.port))
        give("GH_CONFIG_DIR", folder)
        give("GITHUB_GRAPHQL_URL", grant.insideURL + "/graphql")
        if value(of: "GH_TOKEN") == nil { give("GH_TOKEN", grant.standIn) }
    }

    private mutating func configureGit(_ key: String, _ text: String) {
        let count = Int(UInt16(String(decoding: value(of: "GIT_CONFIG_COUNT") ?? [], as: UTF8.self)) ?? 0)
        give("GIT_CONFIG_KEY_\(count)", key)
        give("GIT_CONFIG_VALUE_\(count)", text)
        give("GIT_CONFIG_COUNT", String(count + 1))
    }
}
