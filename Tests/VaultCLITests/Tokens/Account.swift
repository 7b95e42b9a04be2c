import TestSupport

/// A machine whose vault holds a managing token, and the stand-in that this token is for.
struct Account {
    let cloud: StandInCloudflare
    let box: Sandbox

    init() throws {
        cloud = try StandInCloudflare()
        box = try Sandbox.withVault()
        box.variables["CLOUDFLARE_API_BASE_URL"] = cloud.address
        try box.put("CLOUDFLARE_API_TOKEN", StandInCloudflare.managingToken)
    }

    /// The command that makes `name`, with an endpoint that keeps its requests on loopback.
    func creation(_ name: String = "r2/media", bucket: String = StandInStore.bucket) -> [String] {
        [
            "vault", "r2", "create", name, "--account-id", StandInStore.accountId, "--bucket", bucket, "--endpoint",
            cloud.store.endpoint,
        ]
    }

    /// Stores the set of `token`, or of a new one from the dashboard.
    @discardableResult
    func addSet(_ name: String = "r2/media", of token: StandInCloudflare.Token? = nil, _ more: [String] = []) throws
        -> StandInCloudflare.Token
    {
        let token = token ?? cloud.addToken()
        try box.addSet(name, at: cloud.store.endpoint, keyId: token.id ?? "", secret: token.secret, more).succeed()
        return token
    }

    func keyID(_ name: String = "r2/media") throws -> String { try box.get(name + ":accessKeyId") }
    func works(_ selector: String = "r2/media") throws -> Bool { try box.vault("r2", "check", selector).status == 0 }
    func hasLooseEnds() throws -> Bool { try box.vault("audit", "--only", "unrevoked").status == 10 }

    @discardableResult
    func rotate(_ selector: String = "r2/media") throws -> Outcome { try box.vault("r2", "rotate", selector).succeed() }

    @discardableResult
    func revoke() throws -> Outcome { try box.vault("r2", "revoke", "r2/").succeed() }
}
