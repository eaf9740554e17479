"""Requests whose replies DDS may drop."""

from functools import partial

import pytest


@pytest.fixture
def enquiry(robot, monkeypatch):
    from std_srvs.srv import Trigger

    from fusion_nodes.ros.enquiry import Enquiry

    monkeypatch.setattr("fusion_nodes.ros.enquiry._PERIOD", 0.05)
    return Enquiry(partial(robot.node.create_client(Trigger, "shy").call_async, Trigger.Request()))


def test_it_asks_again_when_a_reply_is_lost(robot, enquiry):
    from std_srvs.srv import Trigger

    service = robot.node.create_service(Trigger, "shy", lambda *_: Trigger.Response(success=True))
    lost, send = [], service.send_response
    service.send_response = lambda *reply: send(*reply) if lost else lost.append(reply)
    robot.until(enquiry.poll)
    assert lost and enquiry.poll().success


def test_it_gives_up_on_a_service_that_is_not_there(robot, enquiry):
    robot.until(lambda: enquiry.poll() or enquiry.is_given_up)
    assert enquiry.poll() is None
