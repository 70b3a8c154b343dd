"""A course platform on loopback for the tests of LTI. The package lti1p3platform speaks the protocol.

It prints what a teacher would register as one line of JSON, and ends when its standard input does.

    POST /state   changes the keys of `STATE` that the JSON in the body has
    GET  /state   gives all of it
    GET  /start   begins the launch that the JSON in the parameter `launch` describes

A launch has `user`, and may have `context`, `link` (the index of a deep link), `pick` (to ask for a deep link),
`framed`, `claims` (which replace the usual ones), `lifetime`, and `signer`. That is "stranger", "nobody", or
"successor" for a new key that replaces the platform's.
"""

import html
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LineItemNotFoundException, LtiServiceException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CLIENT = "client-1"
DEPLOYMENT = "deployment-1"
PAGE_SIZE = 2
DEEP_LINKING_DATA = "opaque to the tool"

STATE = {
    # The tool's addresses: `login`, `launch` and `keys`.
    "tool": {},
    # Each has `user_id` and `roles`, and may have `name`, `email` and `status`. All contexts have the same members.
    "members": [],
    # It maps the last word of a path, such as `scores`, or a user's id to the status with which that is refused.
    "failing": {},
    "links": [],
    "line_items": [],
    # All the scores that were accepted, each with the `label` and address of its line item.
    "scores": [],
    "requests": [],
}


class Key:
    """An RSA key. Its private half is kept parsed, because parsing it for each launch is slow."""

    def __init__(self):
        self.renew()

    def renew(self):
        key = JWK.generate(kty="RSA", size=2048)
        self.private = key.get_op_key("sign")
        self.public = key.export_to_pem().decode()


class KeyedRegistration(Registration):
    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, signer=None):
        tool = STATE["tool"]
        self._registration = (
            KeyedRegistration().set_iss(URL).set_client_id(CLIENT).set_deployment_id(DEPLOYMENT)
            .set_oidc_login_url(tool.get("login")).set_tool_key_set_url(tool.get("keys"))
            .set_launch_url(tool.get("launch")).set_deeplink_launch_url(tool.get("launch"))
            .set_platform_public_key(KEY.public).set_platform_private_key((signer or KEY).private)
        )

    def get_registration_by_params(self):
        return self._registration


class Incoming(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def describe(self, launch):
        member = next(member for member in STATE["members"] if member["user_id"] == launch["user"])
        context = launch.get("context", "cs1")
        link = STATE["links"][launch["link"]] if "link" in launch else {}
        self.set_user_data(member["user_id"], member["roles"], member.get("name"), member.get("email"))
        self.set_launch_context_claim(context, context_title=f"Course {context}")
        self.set_custom_parameters_claim(link.get("custom", {}))
        self.set_ags(f"{URL}/{context}/lineitems?type_id=1", link.get("line_item"))
        self.set_nrps(f"{URL}/{context}/members?limit={PAGE_SIZE}")
        if launch.get("pick"):
            self.set_dl(f"{URL}/{context}/links", extra_data=DEEP_LINKING_DATA)
        else:
            self.set_resource_link_claim(f"link-{launch.get('link')}", title=link.get("title"))
        self.set_extra_claims(launch.get("claims", {}))
        self.set_id_token_expiration(launch.get("lifetime", 300))

    def render_launch_form(self, launch_data):
        return launch_data


class Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="any", label="any", title="any")

    def get_member_data_page(self, limit, page=1):
        end = page * limit
        return {"content": STATE["members"][end - limit:end], "has_next": end < len(STATE["members"])}


class Gradebook(AssignmentsGradesService):
    def find_lineitems(self, type_id, resource_id):
        own = [item for item in STATE["line_items"] if item["id"].startswith(self.ags.lineitems_url)]
        return {"content": [item for item in own if item["resourceId"] == resource_id], "has_next": False}

    def find_lineitem(self, line_item_id):
        for item in STATE["line_items"]:
            if item["id"] == f"{self.ags.lineitems_url}/{line_item_id}?type_id=1":
                return item
        raise LineItemNotFoundException

    def create_lineitem(self, creation_data):
        # Its address has a query, as Moodle's have.
        item = {**creation_data, "id": f"{self.ags.lineitems_url}/{len(STATE['requests'])}?type_id=1"}
        STATE["line_items"].append(item)
        return item

    def update_score(self, line_item_id, score):
        item = self.find_lineitem(line_item_id)
        if self.request.content_type != "application/vnd.ims.lis.v1.score+json":
            raise LtiServiceException("this is not the media type of a score", 415)
        if score["userId"] in STATE["failing"]:
            raise LtiServiceException("this user cannot be graded", STATE["failing"][score["userId"]])
        STATE["scores"].append({**score, "label": item["label"], "line_item": item["id"]})
        return UpdateScoreStatus.SUCCESS

    update_lineitem = delete_lineitem = get_results = None


def page(body):
    head = '<!doctype html><title>Platform</title><link rel="icon" href="data:,">'
    return 200, {"Content-Type": "text/html; charset=utf-8"}, head + body


def document(value, status=200, headers=()):
    return status, {"Content-Type": "application/json; charset=utf-8", **dict(headers)}, json.dumps(value)


def start(request):
    launch = json.loads(request.get_data["launch"])
    login = Login(request, Platform())
    login.set_lti_message_hint(request.get_data["launch"])
    address = login.initiate_login(launch["user"])
    if launch.get("framed"):
        return page(f'<h1>Platform</h1><iframe src="{html.escape(address)}" style="width:95%;height:30rem"></iframe>')
    return 302, {"Location": address}, ""


def authorize(request):
    asked = request.get_data
    launch = json.loads(asked["lti_message_hint"])
    expected = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    expected.update(login_hint=launch["user"], redirect_uri=STATE["tool"]["launch"])
    assert expected.items() <= asked.items(), asked
    if launch.get("signer") == "successor":
        KEY.renew()
    message = Launch(request, Platform(signer=Key() if launch.get("signer") == "stranger" else None))
    message.describe(launch)
    fields = message.lti_launch()
    if launch.get("signer") == "nobody":
        fields["id_token"] = jwt.encode(claims_of(fields["id_token"]), None, algorithm="none")
    inputs = "".join(f'<input type="hidden" name="{name}" value="{fields[name]}">' for name in ["id_token", "state"])
    form = f'<form method="post" action="{fields["launch_url"]}">{inputs}</form>'
    return page(f"{form}<script>document.forms[0].submit()</script>")


def claims_of(token):
    return jwt.decode(token, options={"verify_signature": False})


def grant(request):
    granted = Platform().get_access_token(request.form_data)
    claims = claims_of(request.form_data["client_assertion"])
    assert (claims["sub"], claims["aud"]) == (CLIENT, f"{URL}/token") and claims["jti"], claims
    return document(granted)


def add_links(request, gradebook):
    links = Platform().validate_deeplinking_resp(request.form_data)
    claims = claims_of(request.form_data["JWT"])
    assert (claims["iss"], claims["aud"]) == (CLIENT, URL), claims
    assert claims["https://purl.imsglobal.org/spec/lti/claim/deployment_id"] == DEPLOYMENT, claims
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == DEEP_LINKING_DATA, claims
    for link in links:
        STATE["links"].append({**link, "line_item": gradebook.create_lineitem(link["lineItem"])["id"]})
    return page("".join(f"<p>Added {html.escape(link['title'])}</p>" for link in links))


def serve_context(request, context, path):
    """Answers the requests about one course. The package leaves the `Link` header to its user."""
    roster = Roster(request, Platform(), f"{URL}/{context}/members")
    gradebook = Gradebook(request, Platform(), f"{URL}/{context}/lineitems")
    match request.method, path:
        case "POST", ["links"]:
            return add_links(request, gradebook)
        case "GET", ["members"]:
            request.get_data.update({name: int(value) for name, value in request.get_data.items()})
            reply = roster.handle_resp(roster.handle_get_members)
        case "GET", ["lineitems"]:
            reply = gradebook.handle_resp(gradebook.handle_get_lineitems)
            reply.result = reply.result and reply.result["content"]
        case "POST", ["lineitems"]:
            reply = gradebook.handle_resp(gradebook.handle_create_lineitem)
        case "POST", ["lineitems", item, "scores"] if request.get_data == {"type_id": "1"}:
            reply = gradebook.handle_resp(gradebook.handle_update_score, line_item_id=item)
        case _:
            return document({"error": "no such address"}, 404)
    if reply.code >= 400:
        return document({"errors": {"message": reply.message}}, reply.code)
    following = reply.result.pop("next", None) if isinstance(reply.result, dict) else None
    return document(reply.result, reply.code, {"Link": generate_next_link(following)} if following else {})


def answer(request):
    path = request.path.strip("/").split("/")
    if path == ["state"]:
        STATE.update(request.json or {})
        return document(STATE)
    STATE["requests"].append(f"{request.method} {request.path}?{urlencode(request.get_data)}")
    if path[-1] in STATE["failing"]:
        return document({"error": "down for maintenance"}, STATE["failing"][path[-1]], {"Location": f"{URL}/moved"})
    if path == ["keys"]:
        return document(Platform().get_jwks())
    route = {"start": start, "authorize": authorize, "token": grant}.get(path[0])
    return route(request) if route else serve_context(request, path[0], path[1:])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, headers, text = answer(Incoming({
            "method": self.command,
            "path": address.path,
            "headers": self.headers,
            "content_type": self.headers.get("Content-Type"),
            "get_data": dict(parse_qsl(address.query)),
            "form_data": dict(parse_qsl(body)),
            "json": json.loads(body) if body.startswith("{") else None,
        }))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text.encode()), "Connection": "close"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET

    def log_request(self, *_):
        pass


KEY = Key()
SERVER = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
# To a browser, this name is another site than the tool's 127.0.0.1.
URL = f"http://localhost:{SERVER.server_port}"
threading.Thread(target=SERVER.serve_forever, daemon=True).start()
ADDRESSES = {"login_url": f"{URL}/authorize", "token_url": f"{URL}/token", "keys_url": f"{URL}/keys"}
print(json.dumps({"issuer": URL, "client_id": CLIENT, "deployments": DEPLOYMENT, **ADDRESSES}), flush=True)
sys.stdin.read()
